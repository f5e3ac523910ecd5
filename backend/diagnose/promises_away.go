package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// The judges of what is promised while the player is away.

// lostLink reports whether the player may have lost a link, rather than being thrown out or taken over.
func (d *drop) lostLink() bool {
	old := d.Old
	return d.Outcome != reconnect.OutcomeNoDrop &&
		(old.Dropped != nil || old.Detected.Before(old.Ended) || !d.Cause.GoodCause())
}

func judgeNoticed(d *drop) (reconnect.Standing, Seen) {
	old := d.Old
	switch {
	case !d.lostLink():
		return inapplicable()
	case old.Dropped == nil && len(d.Timeline) == 0 && d.Noticed != nil && d.Noticed.Duration() <= longestFairDetection:
		return kept()
	case old.Dropped == nil:
		return unproven(seenDrop)
	}
	noticed := timeline.Earliest(old.Detected, old.Ended, d.ReturnAfter(old.Dropped))
	switch {
	case noticed == nil:
		return unproven(seenEnd)
	case noticed.Reason == reconnect.Timeout && !noticed.At.After(old.Dropped.At):
		return unproven(seenDrop) // the sender dated the drop by the timeout
	case d.awake(old.Dropped, noticed)+timeline.Doubt(old.Dropped, noticed) <= longestFairDetection:
		return kept()
	case noticed.Reason.Final():
		return inapplicable()
	default:
		return unproven(seenDetection)
	}
}

func judgeHeld(d *drop) (reconnect.Standing, Seen) {
	holder := d.LastHolder()
	released := holder.Released
	switch {
	case d.Outcome == reconnect.OutcomeNoDrop:
		return inapplicable()
	case d.Last.ProvenResume() && d.overdue(d.Last):
		return unproven(seenHold | seenOpening) // the slot leaked, or the hold began late, or a new slot has the old name
	case d.Last.ProvenResume() && !timeline.SameClock(d.From(d.Last).Released, d.Last.Opened):
		return unproven(seenAgreedClocks)
	case d.Last.ProvenResume() && released == nil, d.Outcome == reconnect.OutcomeResumed && d.Last.Opened == nil:
		return kept()
	case d.Last.ProvenResume() && (d.Last.Synced != nil || released.Reason.GoodCause()):
		return kept()
	case released.Why().GoodCause() || holder.Ended.Why().Final() || d.Reason.Final():
		return inapplicable()
	case d.Last.Entrance() == timeline.Unsure:
		return unproven(seenSlot)
	case released == nil || released.Inferred || holder.Deadline(d.Policy).IsZero():
		return unproven(seenHold | seenRelease | seenGrace)
	case d.GraceLeft(holder, released) > 0:
		return unproven(seenReason)
	case !timeline.SameClock(holder.Held(), released):
		return unproven(seenOneClock)
	case released.At.Sub(holder.Deadline(d.Policy)) >= leakAllowance(holder.Grace(d.Policy)):
		return unproven(seenOpening) // a resume may have gone unreported
	default:
		return kept()
	}
}

// overdue reports whether a return came so late that its slot should have gone.
func (d *drop) overdue(s *timeline.Session) bool {
	late := d.LateBy(s)
	return late != nil && late.Duration() >= leakAllowance(d.From(s).Grace(d.Policy))
}

func judgeRetried(d *drop) (reconnect.Standing, Seen) {
	last, holder := d.Last, d.LastHolder()
	switch {
	case !d.lostLink():
		return inapplicable()
	case d.letIn(), d.SlotHeld != nil && *d.SlotHeld, d.InTime(last):
		return kept()
	case d.Reason.Final() || holder.Released.Why().GoodCause():
		return inapplicable()
	case len(d.GiveUps) > 0 && d.outlasted(holder, d.GiveUps[0]):
		return kept()
	case holder.Loss() != nil && holder.Released != nil && d.awake(holder.Loss(), holder.Released) <= timeline.Echo:
		return inapplicable() // the app slept through the hold
	case holder.Detected != nil && holder.Loss().Fault != "" && holder.Released != nil:
		return inapplicable() // the client knew, and a tester kept its network down
	case len(d.GiveUps) > 0:
		return unproven(seenHold | seenRelease)
	case last.Arrival() != nil && d.LateBy(last) == nil && holder.Released == nil:
		return unproven(seenGrace)
	default:
		return unproven(seenGiveUp)
	}
}

// outlasted reports whether a step came after the end of a session's hold.
func (d *drop) outlasted(s *timeline.Session, step *timeline.Entry) bool {
	deadline := s.Deadline(d.Policy)
	return timeline.Precedes(s.Released, step) || !deadline.IsZero() &&
		step.At.After(deadline.Add(timeline.Doubt(s.Held(), step)))
}
