package watch

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

const (
	// lateReturn is how long after the slot has gone a return still belongs to its drop.
	lateReturn = 10 * time.Minute
	// lapse is the silence after which a fresh join is no return to a session.
	lapse = time.Hour
)

// episode is one drop: the stretch of a history that becomes one capture.
type episode struct {
	origin  *timeline.Session // the session that dropped; nil if it was never seen
	aside   bool              // an attempt that left the origin alone
	foreign bool              // and that was another client's
	entries []*timeline.Entry // in order, and never empty
	draft   *Draft
}

func (e *episode) first() *timeline.Entry { return e.entries[0] }
func (e *episode) last() *timeline.Entry  { return e.entries[len(e.entries)-1] }

// anchor is the step that names the drop: the opening of the session that dropped, if that was seen.
func (e *episode) anchor() *timeline.Entry {
	if !e.aside && e.origin != nil && e.origin.Opened != nil {
		return e.origin.Opened
	}
	return e.first()
}

func (e *episode) fault() string {
	for _, entry := range e.entries {
		if entry.Fault != "" {
			return entry.Fault
		}
	}
	return ""
}

// lostLink reports whether the episode began with a connection failing, rather
// than with something that the server or another client chose to do.
func (e *episode) lostLink() bool {
	first := e.first()
	return !e.aside && e.origin != nil && first.Owner == e.origin && (!first.Reason.GoodCause() || first.Reason.ServerFailure())
}

// finished reports whether nothing more is expected of a drop: the player is
// back, and every session that they left behind has ended.
func (e *episode) finished() bool {
	var back *timeline.Session
	for _, entry := range e.entries {
		switch s := entry.Owner; {
		case entry == s.Opened && s.Previous != nil && s.Previous.Ended == nil && s.Previous.Unlisted == nil:
			return false
		case entry == s.Opened:
			back = s
		case s == back && entry == s.Loss():
			back = nil
		}
	}
	return back != nil || e.foreign
}

// cutter deals a history's entries out to episodes. A session that resumed from
// one drop and suffered the next has its arrival in one and its loss in another.
type cutter struct {
	*timeline.History
	arrivals map[*timeline.Session]*episode
	losses   map[*timeline.Session]*episode // under nil, the attempts on a session never seen
}

// cut finds the drops in a history, oldest first. Context alone makes none.
func cut(h *timeline.History, isContext func(*timeline.Entry) bool) []*episode {
	c := cutter{h, map[*timeline.Session]*episode{}, map[*timeline.Session]*episode{}}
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
	case old != nil && timeline.Over(slotEnd(old), s.Arrival(), lateReturn):
		if !s.Resume() {
			return nil
		}
		old = nil
	case old == nil || c.losses[old] != nil:
	case c.CutShort(old, s) && c.arrivals[old] != nil:
		c.losses[old] = c.arrivals[old]
	case !s.Resume() && !overlapped(old) && old.Dropped == nil:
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
	case c.arrivals[s] != nil && (c.CutShort(s, nil) || s.KilledWithPrevious() || s.ReleasedWhileOpen()):
		return c.arrivals[s]
	case s.Opened == nil && s.Next == nil && s != c.Holder:
		return nil // the end of an old session that was let go
	case lost(s):
		return &episode{origin: s}
	default:
		return nil
	}
}

// lost reports whether a session came to grief. A leave or a match's end is no
// drop, and nor is a silence that nobody acted on.
func lost(s *timeline.Session) bool {
	orderly := func(reason reconnect.Reason) bool { return reason == reconnect.Left || reason == reconnect.MatchEnded }
	end := timeline.Earliest(s.Ended, s.Released)
	switch {
	case s.Detected != nil && !end.Before(s.Detected):
		return true
	case end == nil || orderly(end.Reason):
		return false
	default:
		return end.Reason != "" || s.Held() != nil || s.Dropped != nil || s.ReleasedWhileOpen()
	}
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

// overlapped reports whether a session was still counted when the next one opened.
func overlapped(s *timeline.Session) bool {
	return s.Listed != nil || s.Outlived() || (s.Ended == nil && s.Released == nil && s.Unlisted == nil)
}

// slotEnd is the step after which there was no slot to return to, if there is one.
func slotEnd(s *timeline.Session) *timeline.Entry {
	if s.Released == nil && s.Ended.Is(reconnect.Closed) {
		return s.Ended
	}
	return s.Released
}

func (c *cutter) episodeOf(entry *timeline.Entry) *episode {
	s := entry.Owner
	arrival, loss := c.arrivals[s], c.losses[s]
	switch entry.Step {
	case reconnect.Joined, reconnect.Attempted, reconnect.Accepted, reconnect.Refused:
		return arrival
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
