package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/jsonstate"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// staleRestore: the player got back a state that was out of date.
var staleRestore = rule{
	Rule: Rule{
		Name: reconnect.FoundStaleRestore, Class: reconnect.ClassBug, Promise: reconnect.PromiseRestored,
		Title: "Stale state restored",
	},
	needs: seenHeldState | seenRestoredState | seenExpected,
	cause: byPaths,
	check: findStaleRestore,
}

func findStaleRestore(d *drop) {
	for _, r := range d.restores {
		switch {
		case r.Behind() > 0:
			d.found(r.Held, "Hold the player's live state at the drop, not their last save.",
				"The state that the server held was %s older than what the player had already seen%s.",
				counted(int(r.Behind()), "tick"), jsonstate.Where(r.WrongPaths())).Paths = r.WrongPaths()
			return
		case r.SkippedChanges:
			d.found(r.Restored, "Restore from the live world, so that what happened while the player was away is included.",
				"The player got back the state held at the drop, without what changed while they were away%s.",
				jsonstate.Where(r.Paths)).Paths = r.Paths
			return
		}
	}
}
