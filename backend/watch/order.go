package watch

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// birth orders sessions: by their first event, and then by rank.
type birth struct {
	at   time.Time
	rank int
}

// The ranks of sessions that are first seen at one instant.
const (
	rankJoined = iota
	rankEnded  // at that same instant, so it made way for any that goes on
	rankNoID
	rankOther
)

// settleTies puts the events of each instant in the order in which they can
// have happened: the older session first, and each session in the order of its life.
func settleTies(events []*record) {
	births := map[string]birth{}
	for start, end := 0, 1; start < len(events); start, end = end, end+1 {
		for end < len(events) && events[end].At.Equal(events[start].At) {
			end++
		}
		if end-start == 1 {
			continue
		}
		if len(births) == 0 {
			noteBirths(births, events)
		}
		births[""] = birth{events[start].At, rankNoID}
		slices.SortStableFunc(events[start:end], func(a, b *record) int {
			first, second := births[a.Session], births[b.Session]
			return cmp.Or(
				first.at.Compare(second.at),
				cmp.Compare(first.rank, second.rank),
				cmp.Compare(len(a.Session), len(b.Session)), // s9 before s10
				strings.Compare(a.Session, b.Session),
				cmp.Compare(lifeStage(a), lifeStage(b)),
			)
		})
	}
}

func noteBirths(births map[string]birth, events []*record) {
	for _, e := range events {
		rank := rankOther
		switch e.Step {
		case reconnect.Joined:
			rank = rankJoined
		case reconnect.Held, reconnect.Closed:
			rank = rankEnded
		}
		if known, seen := births[e.Session]; !seen || (known.at.Equal(e.At) && rank < known.rank) {
			births[e.Session] = birth{e.At, rank}
		}
	}
}

// The steps of a session's life, in their order.
var (
	gaining = []reconnect.Step{
		reconnect.Attempted, reconnect.Joined, reconnect.Accepted, reconnect.Returned, reconnect.Refused,
		reconnect.Restored, reconnect.Synced, reconnect.TokenIssued, reconnect.Stalled, reconnect.Playing, reconnect.Failed,
	}
	losing = []reconnect.Step{
		reconnect.Suspended, reconnect.Dropped, reconnect.Woke, reconnect.Detected, reconnect.Held,
		reconnect.Changed, reconnect.Closed, reconnect.GaveUp, reconnect.Released,
	}
)

func lifeStage(e *record) int {
	stage := slices.Index(gaining, e.Step)
	switch {
	case stage >= 0:
		return stage
	case e.Session == "":
		return slices.Index(losing, e.Step) - len(losing) // with no IDs, an end comes before the return
	default:
		return slices.Index(losing, e.Step) + len(reconnect.Steps)
	}
}

// byMatch groups a player's events by match. An event that names none is in the
// match of its session, or else of its neighbours.
func byMatch(events []*record) (matches [][]*record) {
	if runLength(events) < len(events) {
		fillInMatches(events)
		slices.SortStableFunc(events, func(a, b *record) int { return strings.Compare(a.Match, b.Match) })
	}
	for len(events) > 0 {
		n := runLength(events)
		matches, events = append(matches, events[:n]), events[n:]
	}
	return matches
}

func fillInMatches(events []*record) {
	var current string
	ofSession := map[string]string{}
	note := func(e *record) {
		current = cmp.Or(e.Match, current)
		if e.Match != "" && e.Session != "" {
			ofSession[e.Session] = e.Match
		}
	}
	for _, e := range slices.Backward(events) {
		note(e)
	}
	for _, e := range events {
		note(e)
		e.Match = cmp.Or(e.Match, ofSession[e.Session], current)
	}
}

// runLength counts the events before the first of another match.
func runLength(events []*record) (n int) {
	for n < len(events) && events[n].Match == events[0].Match {
		n++
	}
	return n
}
