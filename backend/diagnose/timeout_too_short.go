package diagnose

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// timeoutTooShort: the server gave up on a silence that might have healed.
var timeoutTooShort = rule{
	Rule: Rule{
		Name: reconnect.FoundTimeoutTooShort, Class: reconnect.ClassTuning, Promise: reconnect.PromiseNoticed,
		Title: "Heartbeat timeout too short",
	},
	needs: seenDrop | seenHold | seenReason,
	check: findTimeoutTooShort,
}

func findTimeoutTooShort(d *drop) {
	const fix = "Raise the heartbeat timeout to 5 s or more, so that a brief stall does not cost a reconnect."
	const shortestFairTimeout = 5 * time.Second
	for _, s := range d.Sessions {
		// No silence at all means that the sender dated the drop by the timeout.
		silence, _ := timeline.Between(s.Dropped, s.Held())
		if s.Held().Why() == reconnect.Timeout && silence > 0 && silence < shortestFairTimeout &&
			timeline.SameClock(s.Dropped, s.Held()) {
			d.found(s.Ended, fix, "The server gave up on the link after only %s of silence.", reconnect.MillisOf(silence)).
				Silence = new(reconnect.MillisOf(silence))
			return
		}
	}
}
