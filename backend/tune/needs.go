package tune

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// What a player who came back needed of each limit. Where a figure is missing,
// what really happened to them outranks taking it as zero.

// graceNeeded is how long the slot had to be held.
func (d *Drop) graceNeeded() Millis {
	need := max(0, timeline.PastGrace(d.Gap, max(d.Noticed, 0), 0))
	if d.Noticed == Unknown && d.Grace != 0 && d.resumed() {
		return min(need, d.Grace)
	}
	return need
}

// lifetimeNeeded is the age of the token at the return, or more than any lifetime if nothing shows it.
func (d *Drop) lifetimeNeeded() Millis {
	if d.expiredAtUnknownAge() {
		return longestLimit + 1
	}
	return d.leastTokenAge()
}

// leastTokenAge is the age of the token at the return, as far as the figures show it.
func (d *Drop) leastTokenAge() Millis { return max(d.TokenAge, 0) + d.Gap }

func (d *Drop) expiredAtUnknownAge() bool {
	return d.TokenAge == Unknown && d.refusedFor(reconnect.TokenExpired)
}

func (d *Drop) refusedFor(reason reconnect.Reason) bool {
	return d.Outcome == reconnect.OutcomeRefused && d.Reason == reason
}
