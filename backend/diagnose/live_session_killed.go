package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// liveSessionKilled: cleaning up the old session took the new one with it.
var liveSessionKilled = rule{
	Rule: Rule{
		Name: reconnect.FoundLiveSessionKilled, Class: reconnect.ClassBug, Promise: reconnect.PromisePlaying,
		Title: "Live session killed",
	},
	needs: seenOpening | seenDrop | seenEnd,
	check: findLiveSessionKilled,
}

func findLiveSessionKilled(d *drop) {
	const fix = "Make a close affect only its own session: look it up by session, never by player."
	for _, s := range d.Returns {
		if !s.KilledWithPrevious() || (s.Held() == nil && d.Excused(s.Ended)) {
			continue
		}
		apart := *timeline.Elapsed(s.Previous.Ended, s.Ended)
		d.found(s.Ended, fix, "The server ended %s within %s of %s, though its link was sound.",
			named("new", s), max(apart, -apart), named("old", s.Previous)).Sessions = []string{s.Previous.ID, s.ID}
		return
	}
}
