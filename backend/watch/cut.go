package watch

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// cutter deals a history's entries out to episodes. A session that resumed from
// one drop and suffered the next has its arrival in one and its loss in another.
type cutter struct {
	*timeline.History
	arrivals    map[*timeline.Session]*episode
	losses      map[*timeline.Session]*episode // under nil, the attempts on a session never seen
	looping     map[*timeline.Session]bool     // taken over in its turn, as part of a loop
	failure     *episode                       // the latest assertion that failed outside any drop
	sendsSynced bool
}

// cut finds the drops in a history, oldest first. Context alone makes none.
func cut(h *timeline.History, sendsSynced bool, isContext func(*timeline.Entry) bool) []*episode {
	c := cutter{
		History: h, sendsSynced: sendsSynced, looping: looping(h),
		arrivals: map[*timeline.Session]*episode{}, losses: map[*timeline.Session]*episode{},
	}
	for _, s := range h.Sessions {
		if arrival := s.Arrival(); arrival != nil && !isContext(arrival) {
			c.arrivals[s] = c.arrivalEpisode(s)
		}
		if s.Admitted() {
			c.losses[s] = c.lossEpisode(s)
		}
	}
	var episodes []*episode
	for i := range h.Entries {
		entry := &h.Entries[i]
		e := c.episodeOf(entry)
		if e == nil {
			continue
		}
		if e.entries = append(e.entries, entry); len(e.entries) == 1 {
			episodes = append(episodes, e)
		}
	}
	type name struct {
		session string
		at      time.Time
		first   bool
	}
	named := map[name]bool{}
	return slices.DeleteFunc(episodes, func(e *episode) bool {
		anchor := e.anchor()
		n := name{anchor.Owner.ID, anchor.At, anchor == e.first()}
		repeated := named[n] // two accounts of one session at one instant
		named[n] = true
		return repeated || isContext(e.last())
	})
}

func (c *cutter) arrivalEpisode(s *timeline.Session) *episode {
	old := s.Previous
	switch {
	case s.Foreign || leftAlone(old, s):
		return &episode{origin: old, aside: true, foreign: s.Foreign}
	case old == nil && s.Attempted == nil && s.Refused == nil, old != nil && lapsed(c.History, old, s):
		return nil
	case old != nil && timeline.Over(old.SlotEnd(), s.Arrival(), lateReturn):
		if !s.Resume() {
			return nil
		}
		old = nil
	case old == nil || c.losses[old] != nil:
	case c.CutShort(old, s) && c.arrivals[old] != nil:
		c.losses[old] = c.arrivals[old]
	case !s.Resume() && !old.Overlapped() && old.Dropped == nil:
		return nil
	}
	if e := c.losses[old]; e == nil || (old == nil && s.Previous != nil) {
		c.losses[old] = &episode{origin: old}
	}
	return c.losses[old]
}

// leftAlone reports whether a refused attempt was followed by no trouble on the
// player's session, whose next drop is then another matter.
func leftAlone(old, s *timeline.Session) bool {
	if old == nil || s.Refused == nil {
		return false
	}
	trouble := old.Loss()
	if old.Next != nil {
		trouble = timeline.Earliest(trouble, old.Next.Opened)
	}
	return trouble == nil || timeline.Over(s.Refused, trouble, timeline.Linger)
}

func (c *cutter) lossEpisode(s *timeline.Session) *episode {
	switch {
	case c.arrivals[s] != nil && c.sameDrop(s):
		return c.arrivals[s]
	case s.Opened == nil && s.Next == nil && s != c.Holder:
		return nil // the end of an old session that was let go
	case s.Lost():
		return &episode{origin: s}
	default:
		return nil
	}
}

// sameDrop reports whether a return's end is more of the drop that it came back from.
func (c *cutter) sameDrop(s *timeline.Session) bool {
	neverGotGoing := s.Loss() != nil && s.Troubled(c.sendsSynced) && !timeline.Over(s.Opened, s.Loss(), lateReturn)
	return neverGotGoing || c.looping[s] || c.CutShort(s, nil) || s.KilledWithPrevious() || s.ReleasedWhileOpen()
}

// looping finds the sessions whose end continues a loop of takeovers. A loop that
// goes on and on is cut into several drops, so that none grows without limit.
func looping(h *timeline.History) map[*timeline.Session]bool {
	const longest = 100 // takeovers
	var continues map[*timeline.Session]bool
	for _, loop := range h.TakeoverLoops() {
		if continues == nil {
			continues = map[*timeline.Session]bool{}
		}
		for i := 1; i < len(loop); i++ {
			if i%longest == 0 && len(loop)-i >= timeline.LoopTakeovers {
				continue
			}
			for s := loop[i-1]; s != nil && s != loop[i]; s = s.Next {
				continues[s] = true
			}
		}
	}
	return continues
}

// failureEpisode gives an assertion to the drop that it falls in or just after, or else one of its own.
func (c *cutter) failureEpisode(entry *timeline.Entry) *episode {
	const repeat = time.Minute // an assertion may fail on every frame
	at, _ := slices.BinarySearchFunc(c.Failures, entry, func(a, b *timeline.Entry) int { return a.Index - b.Index })
	for _, earlier := range slices.Backward(c.Failures[:at]) {
		if timeline.Over(earlier, entry, repeat) {
			break
		}
		if earlier.What == entry.What && earlier.Owner == entry.Owner {
			return nil
		}
	}
	switch s := entry.Owner; {
	case c.losses[s] != nil && s.Loss().Before(entry):
		return c.losses[s]
	case c.arrivals[s] != nil && !timeline.Over(s.Arrival(), entry, timeline.Linger):
		return c.arrivals[s]
	case c.failure == nil || timeline.Over(c.failure.first(), entry, timeline.Echo):
		c.failure = &episode{origin: s, aside: true, foreign: true}
	}
	return c.failure
}

// lapsed reports whether a session had long been silent when a fresh one joined,
// and was never heard of again. It was lost with its server, and is no ghost.
func lapsed(h *timeline.History, old, s *timeline.Session) bool {
	if s.Resume() || old.Listed != nil || !timeline.Over(old.First, s.First, lapse) {
		return false
	}
	for i := range slices.Backward(h.Entries) {
		if entry := &h.Entries[i]; entry.Owner == old {
			return timeline.Over(entry, s.First, lapse)
		}
	}
	return false
}

func (c *cutter) episodeOf(entry *timeline.Entry) *episode {
	s := entry.Owner
	arrival, loss := c.arrivals[s], c.losses[s]
	if entry == s.Loss() && timeline.Over(s.Released, entry, timeline.Linger) {
		return nil // the drop was settled when the slot went
	}
	switch entry.Step {
	case reconnect.Joined, reconnect.Attempted, reconnect.Accepted, reconnect.Refused, reconnect.Returned:
		return arrival
	case reconnect.Playing, reconnect.Stalled, reconnect.Suspended, reconnect.Woke:
		if entry == s.Opened {
			return arrival
		}
		return nil // a report takes the few that it needs as support
	case reconnect.Failed:
		return c.failureEpisode(entry)
	case reconnect.GaveUp:
		if !s.Admitted() {
			return arrival
		}
	case reconnect.Restored, reconnect.Synced:
		if timeline.Over(s.Synced, entry, timeline.Echo) {
			return nil // ordinary play
		}
		return arrival
	case reconnect.Dropped:
		// Another witness may date the drop a heartbeat earlier; any other one healed.
		if s.Dropped == nil || (entry != s.Dropped && (entry.By == s.Dropped.By || timeline.Over(entry, s.Dropped, healedAfter))) {
			return nil
		}
	case reconnect.Changed, reconnect.TokenIssued:
		if entry.Before(s.Restored) || (loss != nil && loss == arrival) {
			return arrival
		}
		if !s.Loss().Before(entry) {
			return nil
		}
	}
	return loss
}
