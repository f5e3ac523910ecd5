package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// stateMismatch: the player got back a wrong state that is not simply stale.
func stateMismatch(d *drop) *reconnect.Finding {
	const fix = "Send the live state whole and have it replace the client's. Apply each change made while away exactly once."
	for _, r := range d.restores {
		if r.expected == nil || len(r.paths) == 0 || r.stale() {
			continue
		}
		finding := found(r.restored, fix, "The state that the player got back differs from what it should have been%s.", at(r.paths))
		finding.Evidence.Paths = r.paths
		return finding
	}
	return nil
}
