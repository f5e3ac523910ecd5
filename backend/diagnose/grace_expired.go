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
	over := positive(cmp.Or(d.lateBy(), elapsed(released, d.last.Arrival())))
	ranOut := over != nil || released.Why() == reconnect.GraceExpired
	turnedAway := d.Outcome == reconnect.OutcomeStartedOver || d.Reason == reconnect.TokenExpired
	if d.Reason != reconnect.GraceExpired && (!ranOut || !turnedAway || d.backInTime()) {
		return nil
	}
	finding := found(timeline.Earliest(d.last.Refused, d.last.Opened), fix, "The player came back%s and missed the%s grace period%s.",
		clause(" after %s", d.Gap), clause(" %s", positive(&d.Policy.Grace)), clause(" by %s", over))
	finding.Evidence.Over = over
	return finding
}
