package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// graceExpired: the player came back after the slot was rightly released, and only that kept them out.
var graceExpired = rule{
	Rule: Rule{
		Name: reconnect.FoundGraceExpired, Class: reconnect.ClassTuning,
		Title: "Back after the grace period",
	},
	needs: seenRefusal,
	check: findGraceExpired,
}

func findGraceExpired(d *drop) {
	const fix = "Lengthen the grace period if many players miss it narrowly. Tune shows how many each value would save."
	if d.SlotHeld == nil || *d.SlotHeld || d.has(reconnect.FoundSlotReleasedEarly, reconnect.FoundGaveUpEarly,
		reconnect.FoundRestoreUnfinished, reconnect.FoundNoRecovery) || refusedBesideOld(d.Last) {
		return
	}
	last, from := d.Last, d.From(d.Last)
	released := from.Released
	ranOut := d.TooLate(last) || released.Why() == reconnect.GraceExpired
	turnedAway := d.Outcome == reconnect.OutcomeStartedOver || d.Reason == reconnect.TokenExpired ||
		!d.Reason.Final() && (released.Before(last.Refused) || from.Held() != nil && !blamesToken(d.Reason))
	if d.Reason != reconnect.GraceExpired && (!ranOut || !turnedAway) {
		return
	}
	if released.Why().Final() || from.Ended.Why().Final() || d.triedInTime() != nil {
		return
	}
	over := positive(d.LateBy(last))
	if d.Policy.Grace == 0 {
		over = positive(timeline.Elapsed(released, last.Arrival()))
	}
	after := clause(" after %s", d.Away(last))
	if over == nil && released == nil {
		d.found(last.Answer(), fix, "The player came back%s and was refused as too late.", after)
		return
	}
	d.found(last.Answer(), fix, "The player came back%s and missed the%s grace period%s.",
		after, clause(" %s", positive(new(from.Grace(d.Policy)))), clause(" by %s", over)).Over = over
}

// triedInTime finds an attempt on the last hold that came with grace to spare.
func (d *drop) triedInTime() *timeline.Session {
	early := func(s *timeline.Session) bool { return d.InTime(s) && d.LateBy(s).Duration() < -timeline.Slack }
	for _, s := range d.Returns {
		reached := s.Answer() != nil || s.Attempted.FromServer() // a client also tries while it has no network
		if s.Previous == d.Last.Previous && reached && early(s) {
			return s
		}
	}
	if len(d.Returns) == 0 && early(d.Last) {
		return d.Last
	}
	return nil
}
