package watch

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Query selects a page of players. Its zero value selects them all.
type Query struct {
	Text      string           // words that must each occur in the id, the match or an attribute, in any letter case
	Match     string           // only this match
	Status    reconnect.Status // only this status
	Duplicate bool             // only players with two sessions now
	Offset    int
	Limit     int // 0 means no limit
}

// Page is the answer to a Query: duplicates first, then by match and id.
type Page struct {
	Items  []reconnect.Player `json:"items" nullable:"false"`
	Total  int                `json:"total" doc:"Players that match the query."`
	Counts Counts             `json:"counts" doc:"Over the whole source, whatever the query."`
}

// Counts tallies players.
type Counts struct {
	Connected  int `json:"connected"`
	Away       int `json:"away"`
	Gone       int `json:"gone"`
	Duplicates int `json:"duplicates"`
}

// Match is a match with the tally of its players.
type Match struct {
	ID        string    `json:"id"`
	StartedAt time.Time `json:"started_at" doc:"Its earliest join, or else its earliest event."`
	Counts
}

// CaptureLink points from a player to one of their recent captures.
type CaptureLink struct {
	ID       string                  `json:"id"`
	At       time.Time               `json:"at"`
	Outcome  reconnect.Outcome       `json:"outcome"`
	Reason   reconnect.Reason        `json:"reason,omitempty"`
	Fault    string                  `json:"fault,omitempty" doc:"The injected fault that caused it."`
	Findings []reconnect.FindingName `json:"findings" nullable:"false"`
}

// Players answers a query.
func (w *Watcher) Players(query Query) Page {
	w.refresh()
	page := Page{Items: []reconnect.Player{}}
	words := strings.Fields(strings.ToLower(query.Text))
	var duplicates, others []*track
	for _, t := range w.roster.sorted() {
		page.Counts.add(t)
		switch {
		case !query.selects(t, words):
			continue
		case t.duplicate:
			duplicates = append(duplicates, t)
		case query.Limit <= 0 || len(others)-query.Limit < max(query.Offset, 0):
			others = append(others, t)
		}
		page.Total++
	}
	selected := slices.Concat(duplicates, others)
	selected = selected[min(max(query.Offset, 0), len(selected)):]
	if query.Limit > 0 {
		selected = selected[:min(query.Limit, len(selected))]
	}
	for _, t := range selected {
		page.Items = append(page.Items, w.view(t))
	}
	return page
}

func (q Query) selects(t *track, words []string) bool {
	return (q.Match == "" || q.Match == t.match) && (q.Status == "" || q.Status == t.status) && (!q.Duplicate || t.duplicate) &&
		!slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(t.words, word) })
}

func (c *Counts) add(t *track) {
	switch t.status {
	case reconnect.Connected:
		c.Connected++
	case reconnect.Away:
		c.Away++
	case reconnect.Gone:
		c.Gone++
	}
	if t.duplicate {
		c.Duplicates++
	}
}

// Player gives the live view of one player.
func (w *Watcher) Player(id string) (reconnect.Player, bool) {
	w.refresh()
	if t := w.tracks[id]; t != nil {
		return w.view(t), true
	}
	return reconnect.Player{}, false
}

// Matches lists the matches that have players, by ID.
func (w *Watcher) Matches() []Match {
	w.refresh()
	matches := []Match{}
	for rest := w.roster.sorted(); len(rest) > 0; {
		players := w.roster.inMatch(rest[0].match)
		if match, ok := w.tally(players); ok {
			matches = append(matches, match)
		}
		rest = rest[len(players):]
	}
	return matches
}

// Match gives one match, if it has players.
func (w *Watcher) Match(id string) (Match, bool) {
	w.refresh()
	return w.tally(w.roster.inMatch(id))
}

// tally describes the match that some players share.
func (w *Watcher) tally(players []*track) (Match, bool) {
	if len(players) == 0 {
		return Match{}, false
	}
	m := w.matches[players[0].match]
	if m == nil {
		return Match{}, false
	}
	match := Match{ID: players[0].match, StartedAt: cmp.Or(m.started(), m.arrivals.first())}
	for _, t := range players {
		match.add(t)
	}
	return match, true
}

// Captures lists a player's recent drained captures, newest first.
func (w *Watcher) Captures(player string) []CaptureLink {
	links := []CaptureLink{}
	if t := w.tracks[player]; t != nil {
		for _, m := range t.Memos {
			if m.Link.Outcome != "" {
				links = append(links, m.Link)
			}
		}
	}
	slices.SortStableFunc(links, func(a, b CaptureLink) int { return b.At.Compare(a.At) })
	return links
}
