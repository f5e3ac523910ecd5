package diagnose

import (
	"cmp"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// restoreUnfinished: the player is let in, and never catches up.
var restoreUnfinished = rule{
	Rule: Rule{
		Name: reconnect.FoundRestoreUnfinished, Class: reconnect.ClassBug, Promise: reconnect.PromiseRestored,
		Title: "Restore never finished",
	},
	needs: seenOpening | seenSync | seenEnd,
	check: findRestoreUnfinished,
}

func findRestoreUnfinished(d *drop) {
	if d.Unfinished == nil {
		return
	}
	last := d.Unfinished[len(d.Unfinished)-1]
	fix := "Find what the client waits for after a resume. If the state is large, send it in parts, " +
		"and keep heartbeats going meanwhile."
	if last.Ended.Why() == reconnect.Timeout {
		fix = "Keep the heartbeat timeout from ending a session that is still loading, or send the state in smaller parts."
	}
	var evidence *reconnect.Evidence
	if open := d.StayedOpen(last); open != nil && len(d.Unfinished) == 1 {
		evidence = d.found(open, fix, "The resume was accepted, and %s later the client had still not caught up.",
			*timeline.Elapsed(last.Opened, open))
	} else {
		evidence = d.found(cmp.Or(last.Loss(), open), fix, "The player was let in %d times, and never once caught up%s.",
			len(d.Unfinished), because(last.Ended.Why()))
	}
	evidence.Count, evidence.Sessions = len(d.Unfinished), ids(d.Unfinished)
}
