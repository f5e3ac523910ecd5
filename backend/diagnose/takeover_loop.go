package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// takeoverLoop: two clients of one player push each other out, again and again.
var takeoverLoop = rule{
	Rule: Rule{
		Name: reconnect.FoundTakeoverLoop, Class: reconnect.ClassBug, Promise: reconnect.PromiseOneSession,
		Title: "Sessions keep taking over from each other",
	},
	needs: seenOpening | seenEnd | seenReason,
	check: findTakeoverLoop,
}

func findTakeoverLoop(d *drop) {
	const fix = "Tell a replaced client why it was closed, and have it wait for the player instead of reconnecting by itself."
	if d.Loop == nil {
		return
	}
	span := timeline.Elapsed(d.Loop[0].Opened, d.Loop[len(d.Loop)-1].Opened)
	evidence := d.found(d.Loop[timeline.LoopTakeovers-1].Opened, fix,
		"A healthy session of the player was pushed out by another %d times%s.", len(d.Loop), clause(" in %s", span))
	evidence.Count, evidence.Sessions = len(d.Loop), ids(d.Loop)
}
