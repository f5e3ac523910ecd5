package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// frozenAfterResume: the player is back on a sound link, and nothing that they do takes effect.
var frozenAfterResume = rule{
	Rule: Rule{
		Name: reconnect.FoundFrozenAfterResume, Class: reconnect.ClassBug, Promise: reconnect.PromisePlaying,
		Title: "Frozen after the resume",
	},
	needs: seenOpening | seenPlay,
	check: findFrozenAfterResume,
}

func findFrozenAfterResume(d *drop) {
	const fix = "Bind the new session to all that the old one had: its input handler, subscriptions and groups, " +
		"and the numbers of its messages."
	for _, s := range d.Returns {
		switch stall := d.Frozen(s); {
		case stall == nil:
			continue
		case s.Playing != nil && s.StallsWithPrevious(stall):
			d.found(stall, "Make a close affect only its own session: look it up by session, never by player.",
				"The player was back and playing until %s ended. "+
					"From then on nothing that they did took effect, though the link was up.",
				named("old", s.Previous)).Sessions = []string{s.Previous.ID, s.ID}
		default:
			d.found(stall, fix,
				"The player was let back in, and %s later nothing that they did was taking effect, though the link was up.",
				*timeline.Elapsed(s.OpenedFor(stall), stall)).Sessions = []string{s.ID}
		}
		return
	}
}
