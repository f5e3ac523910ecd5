package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// stateChanged: the state differs across the drop, and nothing says whether it should.
func stateChanged(d *drop) *reconnect.Finding {
	const fix = "Check whether the game meant this. Send live_state with the restore, or the changes made while away, and Rejoin can tell."
	for _, r := range d.restores {
		if r.expected != nil || len(r.paths) == 0 {
			continue
		}
		finding := found(r.restored, fix, "The state that the player got back differs from what they had before the drop%s.", at(r.paths))
		finding.Evidence.Paths = r.paths
		return finding
	}
	return nil
}
