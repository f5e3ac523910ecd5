package timeline

import (
	"cmp"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// PastGrace is how long after the end of the grace period a player came back,
// negative if within it. The grace period starts when the server notices.
func PastGrace(gap, noticed, grace reconnect.Millis) reconnect.Millis {
	return gap - noticed - grace
}

// Grace is how long the session's slot was to be held, or zero if nobody said.
// The hold's own word outranks the policy.
func (s *Session) Grace(policy reconnect.Terms) reconnect.Millis {
	if held := s.Held(); held != nil && held.Grace > 0 {
		return held.Grace
	}
	return policy.Grace
}

// Deadline is when the grace period that the session's end began runs out, or zero.
func (s *Session) Deadline(policy reconnect.Terms) time.Time {
	held, grace := s.Held().Time(), s.Grace(policy)
	if held.IsZero() || grace == 0 {
		return time.Time{}
	}
	return held.Add(grace.Duration())
}

// GraceLeft is how much of the session's grace period is proved to be left at a step, or zero.
func (d *Drop) GraceLeft(s *Session, step *Entry) reconnect.Millis {
	deadline := s.Deadline(d.Policy)
	if deadline.IsZero() || step.Time().IsZero() {
		return 0
	}
	if left := deadline.Sub(step.At); left > Slack && left >= Doubt(s.Held(), step) {
		return min(reconnect.MillisOf(left), s.Grace(d.Policy))
	}
	return 0
}

// Away is how long the player had been without a session when a return arrived.
func (d *Drop) Away(s *Session) *reconnect.Millis {
	from := d.From(s)
	if s.Arrival() == nil || from.Loss() == nil {
		if len(d.Returns) > 1 && s != d.Returns[0] {
			return nil
		}
		return d.Gap
	}
	if !from.Loss().Before(s.Arrival()) || from.Loss().Reason == reconnect.Replaced {
		return nil
	}
	return Elapsed(from.Loss(), s.Arrival())
}

// LateBy is how long after the grace period a return arrived, negative if within
// it. With no hold on record it counts from the drop.
func (d *Drop) LateBy(s *Session) *reconnect.Millis {
	from := d.From(s)
	grace := from.Grace(d.Policy)
	if grace == 0 {
		return nil
	}
	if held := Elapsed(from.Held(), s.Arrival()); held != nil {
		return new(PastGrace(*held, 0, grace))
	}
	away, noticed := d.Away(s), reconnect.Millis(0)
	if away == nil {
		return nil
	}
	if d.Noticed != nil && (from == d.Old || from.First == nil) {
		noticed = *d.Noticed
	}
	return new(PastGrace(*away, noticed, grace))
}

// doubt is by how much LateBy may be wrong.
func (d *Drop) doubt(s *Session) time.Duration {
	from := d.From(s)
	return Doubt(cmp.Or(from.Held(), from.Loss()), s.Arrival())
}

// InTime reports whether a return arrived within a stated grace period.
func (d *Drop) InTime(s *Session) bool {
	late := d.LateBy(s)
	return late != nil && late.Duration() <= -d.doubt(s)
}

// TooLate reports whether a return arrived after a stated grace period.
func (d *Drop) TooLate(s *Session) bool {
	late := d.LateBy(s)
	return late != nil && *late > 0 && late.Duration() >= d.doubt(s)
}

// SlotThere says whether the slot was still there, and still the player's, when a return arrived. It is nil if that
// is unknown.
func (d *Drop) SlotThere(s *Session) *bool {
	from, arrival := d.From(s), s.Arrival()
	switch {
	case Precedes(from.Released, arrival), from.Held() != nil && d.TooLate(s):
		return new(false)
	case Precedes(arrival, from.SeenEnd()) || Precedes(arrival, from.Released) && !from.Released.Inferred:
		return new(true)
	case from.SeenEnd().Is(reconnect.Closed) && s.Entrance() == Fresh && !d.TooLate(s):
		return new(false) // no grace period ever began
	case d.InTime(s):
		return new(true)
	case d.TooLate(s):
		return new(false)
	default:
		return nil
	}
}

// SweepDelay is how long a slot may outlast its grace period at the least, as it
// does on a server that clears slots on a timer of its own.
const SweepDelay = 5 * time.Second

// HeldAt reports whether the timeline proves that, at a step, a session's slot was
// there and the player had a right to it.
func (d *Drop) HeldAt(s *Session, step *Entry) bool {
	gone := s.Released
	if gone == nil && s.Ended != nil && (s.Ended.Reason.Final() || s.Held() == nil) {
		gone = s.Ended
	}
	switch {
	case gone != nil && !Follows(gone, step):
		return false
	case !s.Deadline(d.Policy).IsZero():
		return d.GraceLeft(s, step) > 0
	case Follows(s.SeenEnd(), step):
		return s.Loss().Before(step) || !s.Ended.Reason.GoodCause()
	case s.Released == nil || s.Released.Inferred:
		return false
	default:
		// With no grace period stated, a release soon afterwards may only have been overdue.
		late := Elapsed(s.Loss(), step)
		inTime := late == nil || d.Policy.Grace == 0 || *late < d.Policy.Grace
		return inTime && (step.Reason != reconnect.GraceExpired || SurelyOver(step, s.Released, SweepDelay))
	}
}

// RefusedWhileHeld finds the first of the player's own attempts that was refused,
// for no good cause, while their slot was there, and after which they never got in.
func (d *Drop) RefusedWhileHeld() (first *Session) {
	for _, s := range d.Returns {
		switch {
		case first == nil && s.Refused != nil && !s.Refused.Reason.GoodCause() && d.HeldAt(d.From(s), s.Refused):
			first = s
		case first != nil && s.Refused == nil && s.Opened != nil && !s.startedOverSince(first.Refused):
			first = nil
		}
	}
	return first
}

// startedOverSince reports whether the session's slot was newly taken after a step.
func (s *Session) startedOverSince(step *Entry) bool {
	for ; s != nil && step.Before(s.Opened); s = s.Previous {
		if s.Entrance() == Fresh {
			return true
		}
	}
	return false
}

// FinishedBy reports whether, by the time of a step, a good cause had left the session nothing to come back to.
func (s *Session) FinishedBy(step *Entry) bool {
	finished := func(end *Entry) bool { return end.Why().Final() && !Follows(end, step) }
	return step != nil && (finished(s.Ended) || finished(s.Released))
}

// HoldEnd is when a held slot was taken again or released, or else when it is due to be. It is zero if no end is known.
func (s *Session) HoldEnd(policy reconnect.Terms) time.Time {
	switch {
	case s.Next != nil && s.Next.Entrance() != Fresh:
		return s.Next.Opened.At
	case s.Released != nil:
		return s.Released.At
	case s.Grace(policy) == reconnect.Forever:
		return time.Time{}
	default:
		return s.Deadline(policy)
	}
}
