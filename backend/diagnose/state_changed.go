package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/jsonstate"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// stateChanged: the state differs across the drop, and nothing says whether it should.
var stateChanged = rule{
	Rule: Rule{
		Name: reconnect.FoundStateChanged, Class: reconnect.ClassReview,
		Title: "State changed across the drop",
	},
	needs: seenClientState | seenRestoredState,
	cause: byPaths,
	check: findStateChanged,
}

func findStateChanged(d *drop) {
	const fix = "Check whether the game meant this. Send live_state with the restore, and Rejoin can tell."
	if d.has(reconnect.FoundWrongSlot) {
		return // it is somebody else's state
	}
	for _, r := range d.restores {
		if r.Expected == nil && len(r.Paths) > 0 {
			d.found(r.Restored, fix, "The state that the player got back differs from what they had before the drop%s.",
				jsonstate.Where(r.Paths)).Paths = r.Paths
			return
		}
	}
}
