package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// heldWhileConnected: the old session's end started a grace period for a player who was already back.
var heldWhileConnected = rule{
	Rule: Rule{
		Name: reconnect.FoundHeldWhileConnected, Class: reconnect.ClassBug, Promise: reconnect.PromisePlaying,
		Title: "Held while connected",
	},
	needs: seenOpening | seenHold,
	check: findHeldWhileConnected,
}

func findHeldWhileConnected(d *drop) {
	const fix = "When a session ends, start a hold only if it is still the player's current one."
	if hold, live := d.HeldWhileConnected(); hold != nil {
		d.found(hold, fix, "The server held the slot for %s, %s after it had accepted %s, which was still open.",
			named("old", hold.Owner), *timeline.Elapsed(live.Opened, hold), named("new", live),
		).Sessions = []string{hold.Owner.ID, live.ID}
	}
}
