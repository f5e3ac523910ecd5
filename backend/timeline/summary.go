package timeline

import (
	"cmp"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// summarize derives the summary. What the timeline does not settle stays as the
// sender gave it.
func (d *Drop) summarize() {
	began := d.Began()
	if outcome, reason := d.outcome(); outcome != reconnect.OutcomeUnknown {
		d.Outcome, d.Reason = outcome, reason
	}
	d.Outcome = cmp.Or(d.Outcome, reconnect.OutcomeUnknown)
	d.At = cmp.Or(began.Time(), d.FirstReturn().Time(), d.At, d.lastSign().Time())
	d.Cause = cmp.Or(d.Old.Ended.Why(), d.Cause)
	d.Gap = cmp.Or(Elapsed(began, d.FirstReturn()), d.Gap)
	d.Noticed = cmp.Or(d.noticed(), d.Noticed)
	d.TokenAge = cmp.Or(d.tokenAge(), d.TokenAge)
	d.SlotHeld = cmp.Or(d.slotHeld(), d.SlotHeld)
}

// lastSign dates a report in which the player neither dropped nor came back.
func (d *Drop) lastSign() *Entry {
	if len(d.Foreign) > 0 {
		return d.Foreign[0].Arrival()
	}
	if len(d.Entries) > 0 {
		return &d.Entries[len(d.Entries)-1]
	}
	return nil
}

func (d *Drop) outcome() (reconnect.Outcome, reconnect.Reason) {
	last, holder := d.Last, d.LastHolder()
	ending := cmp.Or(holder.Released.Why(), holder.Ended.Why())
	switch entrance := last.Entrance(); {
	case last.Refused != nil:
		return reconnect.OutcomeRefused, last.Refused.Reason
	case entrance == Fresh:
		return reconnect.OutcomeStartedOver, ""
	case entrance != NotIn && d.stuck():
		return reconnect.OutcomeStuck, ""
	case entrance == Unsure:
		return reconnect.OutcomeReturned, ""
	case entrance == Resumed && d.caughtUp(last):
		return reconnect.OutcomeResumed, ""
	case last.Resume() && entrance == NotIn && (holder.Released == nil || last.Attempted.FromServer()):
		return reconnect.OutcomeUnknown, ""
	case ending.Final() && ending.Meaning() != reconnect.Left:
		return reconnect.OutcomeEnded, ending
	case holder.Released != nil && entrance == Resumed && last.Dropped == nil && ending.Meaning() != reconnect.Left:
		return reconnect.OutcomeStuck, ""
	case holder.Released != nil:
		return reconnect.OutcomeNeverReturned, holder.Released.Reason
	case len(d.Returns) > 0:
		return reconnect.OutcomeUnknown, ""
	case len(d.Foreign) == 0 && len(d.Failures) > 0 && d.Old.Loss() == nil && d.Outcome == "":
		return reconnect.OutcomeNoDrop, ""
	case len(d.Foreign) == 0:
		return reconnect.OutcomeUnknown, ""
	case d.Old.Loss() == nil:
		return reconnect.OutcomeNoDrop, d.Foreign[len(d.Foreign)-1].Refused.Reason
	default:
		// The player is away and nobody else tried, so the bad token was theirs.
		return reconnect.OutcomeRefused, d.Foreign[len(d.Foreign)-1].Refused.Reason
	}
}

// stuck reports whether the player's last return is proved not to have got them playing.
func (d *Drop) stuck() bool {
	return d.Unfinished != nil || d.Frozen(d.Last) != nil || slices.Contains(d.Loop, d.Last)
}

// caughtUp reports whether an accepted resume went through. Acceptance is
// enough from a sender that reports no synced, unless the link broke again.
func (d *Drop) caughtUp(s *Session) bool {
	if s.Synced != nil || s.Opened.Is(reconnect.Returned) {
		return true
	}
	brokeAgain := d.CutShort(s, nil) && !s.Loss().Reason.GoodCause() && !s.KilledWithPrevious() && !s.ReleasedWhileOpen()
	return !d.HasSynced && !brokeAgain
}

// noticed is how long the server took to learn of the drop, from its own
// timeout or from the player's return.
func (d *Drop) noticed() *reconnect.Millis {
	began, old := d.Began(), d.Old
	end := old.SeenEnd()
	guessed := end == nil && old.Ended != nil
	if began == old.Ended || guessed || (end == nil && old.Listed == nil && old.Unlisted == nil) {
		return nil
	}
	return Elapsed(began, Earliest(end, d.FirstReturn()))
}

func (d *Drop) tokenAge() *reconnect.Millis {
	if d.Outcome == reconnect.OutcomeNoDrop {
		return nil
	}
	first := d.Last
	if len(d.Returns) > 0 {
		first = d.Returns[0]
	}
	age := Since(d.Token(first).IssuedAt, d.At)
	if age != nil {
		*age = max(*age, 0) // a server dates a drop from the last word it heard
	}
	return age
}

func (d *Drop) slotHeld() *bool {
	switch d.Outcome {
	case reconnect.OutcomeResumed:
		return new(true)
	case reconnect.OutcomeStuck:
		if d.Last.Entrance() == Resumed {
			return new(true)
		}
		return nil
	case reconnect.OutcomeRefused, reconnect.OutcomeStartedOver:
	default:
		return nil
	}
	switch {
	case d.Reason == reconnect.AlreadyConnected || d.RefusedWhileHeld() != nil:
		return new(true)
	case d.Reason == reconnect.GraceExpired || d.Reason.Final():
		return new(false)
	default:
		return d.SlotThere(d.Last)
	}
}
