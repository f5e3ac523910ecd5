package timeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// KilledWithPrevious reports whether the server ended the session together with
// the one it replaced, though its own link was sound.
func (s *Session) KilledWithPrevious() bool {
	old := s.Previous
	if s.Opened == nil || s.Loss() != s.Ended || old == nil || !SameClock(old.Ended, s.Ended) {
		return false
	}
	apart, known := Between(old.Ended, s.Ended)
	if !old.Outlived() {
		// A link that fails again ends in the same way. Unless the source reports drops, only an
		// end in the same breath as the takeover is the server's doing, and a timeout never is.
		withTakeover := old.Ended.Why() == reconnect.Replaced && apart <= Slack &&
			s.Synced != nil && s.Ended != nil && s.Ended.Fault == ""
		if s.Ended.Why() == reconnect.Timeout || old.Dropped == nil && !withTakeover {
			return false
		}
	}
	if old.Dropped == nil && !s.Resume() {
		return false
	}
	return known && apart.Abs() <= Cleanup && !s.Ended.Reason.GoodCause() && s.Ended.Reason != reconnect.GraceExpired
}

// ReleasedWhileOpen reports whether the slot was taken from under the session.
func (s *Session) ReleasedWhileOpen() bool {
	released, loss := s.Released, s.Loss()
	if released == nil || released.Reason.GoodCause() || released.Inferred || s.Entrance() == Unsure {
		return false
	}
	if s.Opened != nil && !Precedes(s.Opened, released) {
		return false
	}
	switch {
	case loss == nil || loss == s.Detected && s.Ended == nil: // a client may notice at any time
		// A sender that never reports a loss proves nothing by omitting this one.
		old := s.Previous
		reportsLosses := s.Entrance() == Resumed && old != nil && !s.mayBeLost &&
			(cmp.Or(old.Dropped, old.Held()) != nil || old.everHeld)
		return reportsLosses || SurelyOver(released, s.LastPlaying, Echo)
	case s.Ended.Is(reconnect.Closed) && s.Ended.Reason == reconnect.GraceExpired:
		return s.Opened.Is(reconnect.Accepted)
	case loss.Reason.GoodCause():
		return SurelyOver(released, loss, Echo) // any sooner, and the two are one leave
	default:
		return Precedes(released, loss)
	}
}

// OpenAt reports whether the session was in, with no sign of trouble, at the time of a step.
func (s *Session) OpenAt(step *Entry) bool {
	loss := s.Loss()
	return Follows(step, s.Opened) && (loss == nil || Precedes(step, loss))
}

// HeldWhileConnected finds the server's own hold for a session that a newer one,
// still open, had resumed. It gives that newer one too.
func (h *History) HeldWhileConnected() (hold *Entry, live *Session) {
	for i := range h.Entries {
		entry := &h.Entries[i]
		if entry.Step != reconnect.Held || !entry.FromServer() || entry.Inferred || entry.Session == "" {
			continue
		}
		for s := entry.Owner.Next; s != nil && s.Opened.Before(entry) && s.Entrance() == Resumed; s = s.Next {
			// Where only a tap saw the newer one, the server may be using one ID for both.
			if s.ID != entry.Session && s.ID != "" && s.Opened.By != reconnect.ByTap && s.OpenAt(entry) {
				return entry, s
			}
		}
	}
	return nil, nil
}

const (
	// LoopTakeovers is how many takeovers within LoopSpan make a loop.
	LoopTakeovers = 4
	// LoopSpan is the time within which they must fall.
	LoopSpan = time.Minute
)

// TookOver reports whether the session pushed out one that was in good health. One
// that a tester injected does not count.
func (s *Session) TookOver() bool {
	old := s.Previous
	if old == nil || old.Next != s || s.Arrival().Fault != "" || !old.madeWay() {
		return false
	}
	return !Earliest(old.Dropped, old.Detected).Before(s.Arrival()) && old.Loss() == old.Ended
}

// madeWay reports whether the session was closed for the next one: as replaced, or at that moment in the game's own words.
func (s *Session) madeWay() bool {
	reason := s.Ended.Why()
	if reason == reconnect.Replaced {
		return true
	}
	apart, _ := Between(s.Ended, s.Next.Opened)
	ownWords := reason != "" && !slices.Contains(reconnect.Reasons, reason)
	return ownWords && s.Ended.Is(reconnect.Closed) && apart.Abs() <= Slack
}

// TakeoverLoops lists the runs of sessions that push each other out too often to be a person changing devices.
func (h *History) TakeoverLoops() (loops [][]*Session) {
	if len(h.Sessions) <= LoopTakeovers {
		return nil
	}
	var takeovers []*Session
	for _, s := range h.Sessions {
		if s.TookOver() && (s.Previous.Synced != nil || !s.Previous.Resume() || !h.HasSynced) {
			takeovers = append(takeovers, s)
		}
	}
	start, end := 0, 0 // of the latest loop
	for last := LoopTakeovers - 1; last < len(takeovers); last++ {
		first := last + 1 - LoopTakeovers
		if Over(takeovers[first].Opened, takeovers[last].Opened, LoopSpan) {
			continue
		}
		if first >= end {
			start, loops = first, append(loops, nil)
		}
		end = last + 1
		loops[len(loops)-1] = takeovers[start:end]
	}
	return loops
}

// Lost reports whether a session came to grief. A leave or a match's end is no
// drop, and nor is a silence that nobody acted on.
func (s *Session) Lost() bool {
	end, noticed := Earliest(s.Ended, s.Released), Earliest(s.Detected, s.GaveUp)
	switch why := end.Why().Meaning(); {
	case noticed != nil && !end.Before(noticed):
		return true
	case end == nil:
		return false
	case why == reconnect.Left || why == reconnect.MatchEnded || why == reconnect.HostLeft:
		return false
	default:
		return end.Reason != "" || s.Held() != nil || s.Dropped != nil || s.ReleasedWhileOpen()
	}
}

// Overlapped reports whether a session was still counted when the next one opened.
func (s *Session) Overlapped() bool {
	return s.Listed != nil || s.Outlived() || (s.Ended == nil && s.Released == nil && s.Unlisted == nil)
}

// SlotEnd is the step after which there was no slot to return to, if there is one.
func (s *Session) SlotEnd() *Entry {
	if s.Released == nil && s.Ended.Is(reconnect.Closed) {
		return s.Ended
	}
	return s.Released
}

// Duplicated reports whether the server is proved to have counted the session beside a newer one.
func (s *Session) Duplicated() bool {
	return s.Next != nil && (s.Listed != nil || s.Outlived())
}
