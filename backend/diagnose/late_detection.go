package diagnose

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// lateDetection: the link was dead for a long time, with the app awake, before either end knew.
var lateDetection = rule{
	Rule: Rule{
		Name: reconnect.FoundLateDetection, Class: reconnect.ClassTuning, Promise: reconnect.PromiseNoticed,
		Title: "Drop noticed late",
	},
	needs: seenDrop | seenEnd,
	check: findLateDetection,
}

func findLateDetection(d *drop) {
	const fix = "Have each end give up on a link after 6 to 8 s of silence, with heartbeats both ways to break it."
	for _, s := range d.Sessions {
		noticed := timeline.Earliest(s.Detected, s.Ended)
		// An attempt proves that the client had noticed, but not when.
		if !timeline.Over(s.Dropped, noticed, longestFairDetection) || noticed.Reason.GoodCause() ||
			d.ReturnAfter(s.Dropped).Before(noticed) {
			continue
		}
		if delay := d.awake(s.Dropped, noticed); delay-timeline.Doubt(s.Dropped, noticed) > longestFairDetection {
			words := "The link was dead for %s before either end reported it."
			if delay < noticed.At.Sub(s.Dropped.At) {
				words = "The link was dead for %s, time asleep aside, before either end reported it."
			}
			d.found(noticed, fix, words, reconnect.MillisOf(delay)).Delay = new(reconnect.MillisOf(delay))
			return
		}
	}
}

const longestFairDetection = 10 * time.Second

// awake is for how long the app ran between two steps.
func (d *drop) awake(from, to *timeline.Entry) time.Duration {
	return to.At.Sub(from.At) - d.Asleep(from.At, to.At)
}
