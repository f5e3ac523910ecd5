package diagnose

import (
	"cmp"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

const longestFairWait = 2 * time.Second

// rejoinBlocked: the player's own dead session kept them out.
func rejoinBlocked(d *drop) *reconnect.Finding {
	const fix = "Let the newest valid token take the slot at once, and close the old session as replaced."
	if s, refused := d.refusal(reconnect.AlreadyConnected); refused {
		waited := positive(elapsed(s.Arrival(), cmp.Or(d.last.Opened, d.holder().Ended)))
		finding := found(s.Refused, fix, "The resume was refused because the server still counted the old session%s.",
			clause(", which kept the player out for %s", waited))
		finding.Evidence.Waited = waited
		return finding
	}
	for _, s := range d.returns {
		answer := timeline.Earliest(s.Opened, s.Refused)
		if s.Previous == nil || answer == nil {
			continue
		}
		end := s.Previous.Ended
		if s.Attempted.Before(end) && timeline.Over(s.Attempted, answer, longestFairWait) &&
			!timeline.Over(answer, end, timeline.Slack) && !timeline.Over(end, answer, longestFairWait) {
			waited := elapsed(s.Attempted, answer)
			finding := found(answer, fix, "The resume was kept waiting for %s, until %s had ended.", *waited, named("old", s.Previous))
			finding.Evidence.Waited = waited
			return finding
		}
	}
	return nil
}
