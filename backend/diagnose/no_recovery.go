package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// noRecovery: the player was treated as new while their slot should have stood.
func noRecovery(d *drop) *reconnect.Finding {
	const fix = "Look a returning player up by their token and give them their slot back, even if the server has not noticed the drop yet."
	if d.Outcome != reconnect.OutcomeStartedOver || !d.backInTime() {
		return nil
	}
	ghost := positive(elapsed(d.last.Opened, d.holder().Ended))
	finding := found(d.last.Opened, fix, "The player came back%s, in time to resume, and was treated as new%s.",
		clause(" after %s", d.Gap), clause(", while their old session lingered for %s", ghost))
	finding.Evidence.Ghost = ghost
	return finding
}

// backInTime reports whether a player who started over is known to have done so
// before the grace period ran out or began.
func (d *drop) backInTime() bool {
	old := d.holder()
	switch {
	case old.Listed != nil || old.Outlived():
		return true
	case len(d.Timeline) > 0 && old.Dropped == nil && old.Detected == nil && old.Held() == nil && d.last.Attempted == nil:
		return false // joins and closes alone do not show that anyone tried to resume
	case old.Released.Before(d.last.Arrival()) && old.Released.Reason != reconnect.Replaced:
		return false
	case d.SlotHeld != nil && *d.SlotHeld:
		return true
	}
	if late := d.lateBy(); late != nil {
		return *late <= 0
	}
	return old.Ended.Is(reconnect.Closed) // no grace period ever began
}
