package diagnose

import (
	"cmp"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// The judges of what is promised once the player is back.

// letIn reports whether the player's last return was let in, other than as a new player.
func (d *drop) letIn() bool {
	return d.Outcome == reconnect.OutcomeResumed || d.Outcome == reconnect.OutcomeStuck ||
		d.Outcome == reconnect.OutcomeReturned && !d.TooLate(d.Last)
}

// mayBeBack reports whether the player is, or for all the evidence shows may be, back in their slot.
func (d *drop) mayBeBack() bool {
	return d.letIn() || d.Outcome == reconnect.OutcomeReturned || d.Outcome == reconnect.OutcomeUnknown
}

// leftAtOnce reports whether the last return ended, for a good cause, too soon to show any play.
func (d *drop) leftAtOnce() bool {
	last := d.Last
	return last.Ended.Why().GoodCause() && last.Playing == nil && !timeline.Over(last.Opened, last.Ended, timeline.StallSpan)
}

func judgeAdmitted(d *drop) (reconnect.Standing, Seen) {
	last := d.Last
	switch d.Outcome {
	case reconnect.OutcomeNoDrop, reconnect.OutcomeNeverReturned, reconnect.OutcomeEnded:
		if last.ProvenResume() {
			return kept()
		}
		return inapplicable()
	case reconnect.OutcomeRefused, reconnect.OutcomeStartedOver:
		from := d.From(last)
		gone := timeline.Precedes(from.Released, last.Arrival())
		excused := d.Reason.GoodCause() || from.FinishedBy(last.Arrival()) ||
			d.has(reconnect.FoundGraceExpired, reconnect.FoundSlotReleasedEarly)
		if excused || (gone || d.TooLate(last)) && d.triedInTime() == nil {
			return inapplicable()
		}
		if blamesToken(d.Reason) {
			return unproven(seenTokens)
		}
		if d.LateBy(last) != nil && !d.InTime(last) && !timeline.SameClock(from.Held(), last.Arrival()) {
			return unproven(seenAgreedClocks)
		}
		return unproven(seenHold | seenRelease | seenGrace | seenRefusal.when(last.Refused != nil))
	}
	switch {
	case last.ProvenResume(), d.Outcome == reconnect.OutcomeResumed && last.Opened == nil:
		return kept()
	case last.Opened != nil || d.Outcome == reconnect.OutcomeReturned:
		return unproven(seenSlot)
	default:
		return unproven(seenOpening | seenAttempt)
	}
}

func judgeOneSession(d *drop) (reconnect.Standing, Seen) {
	admitted := false
	for _, s := range d.Returns {
		if s.Opened == nil || s.Refused != nil {
			continue
		}
		admitted = true
		old := cmp.Or(s.Previous, d.Old)
		if len(s.Opened.Active) == 1 || old.Unlisted != nil && old.ID != s.ID {
			continue
		}
		switch end := timeline.Earliest(old.Ended, old.Released); {
		case end == nil || end.By == reconnect.ByClient || timeline.Follows(end, s.Opened):
			return unproven(seenEnd)
		case !timeline.SameClock(end, s.Opened) && !timeline.Precedes(end, s.Opened):
			return unproven(seenActive)
		}
	}
	switch {
	case admitted:
		return kept()
	case d.mayBeBack() || d.Outcome == reconnect.OutcomeStartedOver:
		return unproven(seenOpening | seenEnd)
	default:
		return inapplicable()
	}
}

func judgeRestored(d *drop) (reconnect.Standing, Seen) {
	if !d.mayBeBack() {
		return inapplicable()
	}
	var last timeline.Restore
	for _, r := range d.restores {
		if r.Session == d.Last {
			last = r
		}
	}
	wanted := seenSync.when(d.Last.Synced == nil) | seenRestoredState.when(last.Restored.StateOrNil() == nil) |
		seenExpected.when(!last.Compared)
	switch {
	case d.has(reconnect.FoundWrongSlot):
		return inapplicable() // the state is another slot's
	case wanted != 0:
		return unproven(wanted)
	default:
		return kept()
	}
}

func judgeDelivered(d *drop) (reconnect.Standing, Seen) {
	switch {
	case !d.mayBeBack():
		return inapplicable()
	case slices.ContainsFunc(d.Deliveries(), func(delivery timeline.Delivery) bool { return delivery.Sent > 0 }):
		return kept()
	case d.leftAtOnce():
		return inapplicable()
	default:
		return unproven(seenNumbers)
	}
}

func judgePlaying(d *drop) (reconnect.Standing, Seen) {
	switch {
	case !d.mayBeBack() && d.Outcome != reconnect.OutcomeStartedOver, d.leftAtOnce():
		return inapplicable()
	case d.Last.Plays() && d.Outcome != reconnect.OutcomeStuck:
		return kept()
	case len(d.Last.Stalls) > 0:
		return unproven(seenStallEnd)
	default:
		return unproven(seenPlay)
	}
}
