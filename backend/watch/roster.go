package watch

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/btree"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Roster lists the players of the live view. Who is in it changes no report. It
// is safe for concurrent use.
type Roster struct {
	limit int

	mu       sync.RWMutex
	byPlayer map[string]*Presence
	inOrder  *btree.BTreeG[*Presence] // by match, then by player
}

// Query selects some players. Its zero value selects them all.
type Query struct {
	Text      string           // words that must each occur in the id, the match or an attribute, in any letter case
	Match     string           // only this match
	Status    reconnect.Status // only this status
	Duplicate bool             // only players with two sessions now
	Offset    int
	Limit     int // 0 means no limit

	// Devices names the devices at some addresses, for Text. A new name is in no attribute until the next event.
	Devices map[string]string
}

// Selection is the answer to a Query: duplicates first, then by match and id.
type Selection struct {
	Players []string
	Total   int    // without the offset and the limit
	Counts  Counts // over the whole source, whatever the query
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
	StartedAt time.Time `json:"started_at" doc:"The earliest event in it of the players who are listed."`
	Counts
}

// NewRoster makes an empty roster that holds up to so many players.
func NewRoster(limit int) *Roster {
	const degree = 32
	less := func(a, b *Presence) bool {
		return cmp.Or(strings.Compare(a.match, b.match), strings.Compare(a.player, b.player)) < 0
	}
	return &Roster{limit: limit, byPlayer: map[string]*Presence{}, inOrder: btree.NewG(degree, less)}
}

// Put adds a player, or replaces what was known of them.
func (r *Roster) Put(p *Presence, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if old := r.byPlayer[p.player]; old != nil && old.match == p.match {
		p.since = min(p.since, old.since)
	} else {
		r.remove(old)
	}
	r.byPlayer[p.player] = p
	r.inOrder.ReplaceOrInsert(p)
	if p.expired(now) {
		r.remove(p)
	}
	if len(r.byPlayer) > r.limit {
		r.makeRoom(now)
	}
}

// makeRoom removes an eighth of the players: those who are gone, then the longest silent.
func (r *Roster) makeRoom(now time.Time) {
	var gone, others []*Presence
	for _, p := range r.byPlayer {
		if p.at(now).status == reconnect.Gone {
			gone = append(gone, p)
		} else {
			others = append(others, p)
		}
	}
	slices.SortFunc(others, func(a, b *Presence) int { return a.heard.Compare(b.heard) })
	for _, p := range append(gone, others...)[:r.limit/8+1] {
		r.remove(p)
	}
}

// Remove takes a player out.
func (r *Roster) Remove(player string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remove(r.byPlayer[player])
}

// Expire takes out the players who are long gone or long silent.
func (r *Roster) Expire(now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.byPlayer {
		if p.expired(now) {
			r.remove(p)
		}
	}
}

func (r *Roster) remove(p *Presence) {
	if p != nil {
		delete(r.byPlayer, p.player)
		r.inOrder.Delete(p)
	}
}

// Has reports whether a player is listed.
func (r *Roster) Has(player string) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.byPlayer[player] != nil
}

// Select answers a query.
func (r *Roster) Select(query Query, now time.Time) (selection Selection) {
	words := strings.Fields(strings.ToLower(query.Text))
	var duplicates, others []string
	r.mu.RLock()
	defer r.mu.RUnlock()
	r.inOrder.Ascend(func(p *Presence) bool {
		current := p.at(now)
		selection.Counts.add(current)
		switch {
		case !query.selects(p, current, words):
			return true
		case current.duplicate:
			duplicates = append(duplicates, p.player)
		case query.Limit <= 0 || len(others)-query.Limit < max(query.Offset, 0):
			others = append(others, p.player)
		}
		selection.Total++
		return true
	})
	selected := slices.Concat(duplicates, others)
	selection.Players = selected[min(max(query.Offset, 0), len(selected)):]
	if query.Limit > 0 {
		selection.Players = selection.Players[:min(query.Limit, len(selection.Players))]
	}
	return selection
}

func (q Query) selects(p *Presence, current phase, words []string) bool {
	return (q.Match == "" || q.Match == p.match) && (q.Status == "" || q.Status == current.status) &&
		(!q.Duplicate || current.duplicate) &&
		!slices.ContainsFunc(words, func(word string) bool {
			return !strings.Contains(p.words, word) && !strings.Contains(strings.ToLower(q.Devices[p.address]), word)
		})
}

func (c *Counts) add(current phase) {
	switch current.status {
	case reconnect.Connected:
		c.Connected++
	case reconnect.Away:
		c.Away++
	case reconnect.Gone:
		c.Gone++
	}
	if current.duplicate {
		c.Duplicates++
	}
}

// Matches lists the matches that have players, by ID.
func (r *Roster) Matches(now time.Time) []Match {
	return r.tally(now, "", func(string) bool { return true })
}

// Match gives one match, if it has players.
func (r *Roster) Match(id string, now time.Time) (Match, bool) {
	if found := r.tally(now, id, func(match string) bool { return match == id }); len(found) > 0 {
		return found[0], true
	}
	return Match{}, false
}

// tally describes the named matches from one on, for as long as they are wanted.
func (r *Roster) tally(now time.Time, from string, wanted func(match string) bool) []Match {
	matches := []Match{}
	r.mu.RLock()
	defer r.mu.RUnlock()
	r.inOrder.AscendGreaterOrEqual(&Presence{match: from}, func(p *Presence) bool {
		if p.match == "" || !wanted(p.match) {
			return wanted(p.match)
		}
		if len(matches) == 0 || matches[len(matches)-1].ID != p.match {
			matches = append(matches, Match{ID: p.match, StartedAt: p.since.Time()})
		}
		match := &matches[len(matches)-1]
		match.StartedAt = min(InstantOf(match.StartedAt), p.since).Time()
		match.add(p.at(now))
		return true
	})
	return matches
}
