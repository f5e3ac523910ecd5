package diagnose

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

const shortestFairTimeout = 5 * time.Second

// timeoutTooShort: the server gave up on a silence that might have healed.
func timeoutTooShort(d *drop) *reconnect.Finding {
	const fix = "Raise the heartbeat timeout to 5 s or more, so that a brief stall does not cost a reconnect."
	for _, s := range d.Sessions {
		// No silence at all means that the sender dated the drop by the timeout.
		silence, _ := timeline.Between(s.Dropped, s.Held())
		if s.Held().Why() != reconnect.Timeout || silence <= 0 || silence >= shortestFairTimeout {
			continue
		}
		finding := found(s.Ended, fix, "The server gave up on the link after only %s of silence.", reconnect.MillisOf(silence))
		finding.Evidence.Silence = new(reconnect.MillisOf(silence))
		return finding
	}
	return nil
}
