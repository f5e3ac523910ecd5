package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/jsonstate"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// stateMismatch: the player got back a wrong state that is not simply stale.
var stateMismatch = rule{
	Rule: Rule{
		Name: reconnect.FoundStateMismatch, Class: reconnect.ClassBug, Promise: reconnect.PromiseRestored,
		Title: "Wrong state restored",
	},
	needs: seenRestoredState | seenExpected,
	cause: byPaths,
	check: findStateMismatch,
}

func findStateMismatch(d *drop) {
	const fix = "Send the live state whole and have it replace the client's. Apply each change made while away exactly once."
	for _, r := range d.restores {
		if r.Expected != nil && len(r.Paths) > 0 && !r.Stale() {
			d.found(r.Restored, fix, "The state that the player got back differs from what it should have been%s.",
				jsonstate.Where(r.Paths)).Paths = r.Paths
			return
		}
	}
}
