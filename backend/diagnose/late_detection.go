package diagnose

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

const longestFairDetection = 10 * time.Second

// lateDetection: the link was dead for a long time before either end knew.
func lateDetection(d *drop) *reconnect.Finding {
	const fix = "Send heartbeats both ways, and have each end give up on a link after 5 to 10 s of silence."
	for _, s := range d.Sessions {
		noticed := timeline.Earliest(s.Detected, s.Ended)
		// An attempt proves that the client had noticed, but not when.
		if !timeline.Over(s.Dropped, noticed, longestFairDetection) || noticed.Reason.GoodCause() || d.retried(s, noticed) {
			continue
		}
		delay := elapsed(s.Dropped, noticed)
		finding := found(noticed, fix, "The link was dead for %s before either end reported it.", *delay)
		finding.Evidence.Delay = delay
		return finding
	}
	return nil
}

// retried reports whether the player was back from a session's drop before a step.
func (d *drop) retried(s *timeline.Session, before *timeline.Entry) bool {
	for _, retry := range d.returns {
		if s.Dropped.Before(retry.Arrival()) {
			return retry.Arrival().Before(before)
		}
	}
	return false
}
