package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// staleRestore: the player got back a state that was out of date.
func staleRestore(d *drop) *reconnect.Finding {
	for _, r := range d.restores {
		var finding *reconnect.Finding
		switch {
		case r.behind() > 0:
			finding = found(r.held, "Hold the player's live state at the drop, not their last save.",
				"The state that the server held was %d ticks older than what the player had already seen%s.", r.behind(), at(r.wrongPaths()))
		case r.skippedChanges:
			finding = found(r.restored, "Restore from the live world, so that what happened while the player was away is included.",
				"The player got back the state held at the drop, without what changed while they were away%s.", at(r.paths))
		default:
			continue
		}
		finding.Evidence.Paths = r.wrongPaths()
		return finding
	}
	return nil
}
