package timeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	// StallSpan is how long nothing must come of a client's actions before it reports stalled.
	StallSpan = 5 * time.Second
	// usualTimeout stands in for a heartbeat timeout that nobody stated.
	usualTimeout = 10 * time.Second
)

// unfinished lists the accepted sessions that prove that the restore does not
// finish: two that ended without it, or one that stayed open, and none got there since.
func (d *Drop) unfinished() (failed []*Session) {
	if !d.HasSynced && !d.SendsSynced {
		return nil
	}
	proved := false
	for _, s := range d.Returns {
		switch loss := s.Loss(); {
		case s.Entrance() == Fresh: // starting over restores nothing
		case s.Synced != nil:
			failed, proved = nil, false
		case s.Entrance() != Resumed || s.Refused != nil || s.Opened.Inferred:
		case d.StayedOpen(s) != nil:
			// Others of the sender's players may run a build that reports more than this one's.
			if d.HasSynced || s.Restored != nil {
				failed, proved = append(failed, s), true
			}
		case loss != nil && d.Asleep(s.Opened.At, loss.At.Add(Slack)) > 0: // the app was put away as it loaded
		case loss != nil && loss.Fault == "" && !s.Ended.Why().GoodCause() && !s.KilledWithPrevious() && !s.ReleasedWhileOpen():
			failed = append(failed, s)
		}
	}
	if !proved && len(failed) < 2 {
		return nil
	}
	return failed
}

// StayedOpen finds a step that shows a session open, and its app awake, for as long as a handshake may take.
func (d *Drop) StayedOpen(s *Session) *Entry {
	last := s.Loss()
	if last == nil {
		for i := len(d.Entries) - 1; i > s.Opened.Index && last == nil; i-- {
			if entry := &d.Entries[i]; entry.Owner == s && (entry.Is(reconnect.Stalled) || entry.Is(reconnect.TokenIssued)) {
				last = entry
			}
		}
	}
	open, known := Between(s.Opened, last)
	if !known {
		return nil
	}
	if last.Reason == reconnect.Timeout {
		open -= d.Policy.HeartbeatTimeout.Duration() // the link was dead for that long
	}
	if last.Is(reconnect.Detected) && last.Fault != "" ||
		open-d.Asleep(s.Opened.At, last.At)-Doubt(s.Opened, last) < Handshake {
		return nil
	}
	return last
}

// Frozen finds a stall after a return that no play followed, though the link was up and the app awake.
func (d *Drop) Frozen(s *Session) *Entry {
	if s.Opened == nil {
		return nil
	}
	for _, stall := range s.Stalls {
		// After some play, a link that has just died looks the same. Only the link's own end rules that out,
		// or the stall's being a check's, which infers one only while its tap sees the link up.
		if !s.lasting(stall) || s.Playing != nil && s.Loss() == nil && !s.StallsWithPrevious(stall) && !stall.Inferred {
			continue
		}
		// An action from before the return may rightly have come to nothing.
		sinceReturn := SurelyOver(s.Arrival(), stall, StallSpan-time.Second) ||
			SurelyOver(s.OpenedFor(stall), stall, StallSpan-time.Second)
		if sinceReturn && d.linkUp(s, stall) && d.Asleep(stall.At.Add(-StallSpan), stall.At) == 0 {
			return stall
		}
	}
	return nil
}

// lasting reports whether no play followed a stall, and it came soon enough to belong to the return.
func (s *Session) lasting(stall *Entry) bool {
	soon := !Over(s.Opened, stall, Handshake) || s.StallsWithPrevious(stall) || stall.Inferred
	return s.Playing == nil || s.LastPlaying.Before(stall) && soon
}

// StallsWithPrevious reports whether a stall began as the session before ended, which had outlived the return.
func (s *Session) StallsWithPrevious(stall *Entry) bool {
	if s.Previous == nil || !s.Opened.Before(s.Previous.Ended) {
		return false
	}
	after, known := Between(s.Previous.Ended, stall)
	return known && (after-StallSpan).Abs() <= Cleanup
}

// linkUp reports whether nothing suggests that a session's link was dead at a step.
func (d *Drop) linkUp(s *Session, step *Entry) bool {
	switch loss := s.Loss(); {
	case loss == nil && s.Next == nil:
		return true
	case loss == nil:
		return SurelyOver(step, s.Next.Arrival(), usualTimeout)
	case loss == s.Dropped || loss.Reason.Final():
		return Precedes(step, loss)
	default: // either end notices a dead link only after a silence
		return SurelyOver(step, loss, cmp.Or(d.Policy.HeartbeatTimeout.Duration(), usualTimeout))
	}
}

// Plays reports whether the last word on a session is that the player's actions take effect.
func (s *Session) Plays() bool {
	return s.LastPlaying != nil && (len(s.Stalls) == 0 || s.Stalls[len(s.Stalls)-1].Before(s.LastPlaying))
}

// Troubled reports whether a return has yet to show that it got going, and there is reason
// to expect it to: it stalled for good, or its sender reports synced and it has none.
func (s *Session) Troubled(sendsSynced bool) bool {
	if s.Opened == nil {
		return false
	}
	expected := s.Previous != nil && s.Previous.Synced.Is(reconnect.Synced) || sendsSynced && s.Restored != nil
	stalled := slices.ContainsFunc(s.Stalls, func(stall *Entry) bool { return s.lasting(stall) && !s.Loss().Before(stall) })
	return stalled || expected && s.Synced == nil && s.Entrance() == Resumed && !s.Opened.Inferred
}
