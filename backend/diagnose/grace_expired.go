package diagnose

import (
	"cmp"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// graceExpired: the player came back after the slot was rightly released.
func graceExpired(d *drop) *reconnect.Finding {
	const fix = "Lengthen the grace period if many players miss it narrowly. Tune shows how many each value would save."
	if d.SlotHeld == nil || *d.SlotHeld || slotReleasedEarly(d) != nil {
		return nil
	}
	released := d.holder().Released
	late := cmp.Or(d.lateBy(), elapsed(released, d.last.Arrival()))
	over := positive(late)
	ranOut := over != nil || released.Why() == reconnect.GraceExpired
	turnedAway := d.Outcome == reconnect.OutcomeStartedOver || d.Reason == reconnect.TokenExpired ||
		(released.Before(d.last.Refused) && !final(d.Reason)) // a server may have its own word for it
	if d.Reason != reconnect.GraceExpired && (!ranOut || !turnedAway || d.backInTime()) {
		return nil
	}
	answer := timeline.Earliest(d.last.Refused, d.last.Opened)
	if orZero(late).Duration() < -timeline.Slack {
		return found(answer, "Check that the policy states the grace period that the server uses. Send held and released, and Rejoin can tell an early release.",
			"The player came back%s and was refused as too late, though the policy gives them %s.", clause(" after %s", d.Gap), d.Policy.Grace)
	}
	finding := found(answer, fix, "The player came back%s and missed the%s grace period%s.",
		clause(" after %s", d.Gap), clause(" %s", positive(&d.Policy.Grace)), clause(" by %s", over))
	finding.Evidence.Over = over
	return finding
}
