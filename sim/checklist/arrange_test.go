package checklist

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// These are in the order in which they reached a check of SignalR, whose frozen client
// was refused its old connection and got its seat back on a new one.
func TestPlayThatQueuedUpInAFrozenClientIsNoRecovery(t *testing.T) {
	event := func(ms int, by reconnect.Witness, step reconnect.Step, session string) reconnect.Event {
		e := reconnect.Event{At: second(1e9).Add(time.Duration(ms) * time.Millisecond), By: by, Step: step, Session: session}
		e.Player, e.Match = "ana", "m1"
		e.Reason = map[reconnect.Step]reconnect.Reason{reconnect.Held: reconnect.ConnectionLost, reconnect.Refused: "http_404"}[step]
		if step == reconnect.Playing {
			e.Slot = "seat-2"
		}
		return e
	}
	const tap, client = reconnect.ByTap, reconnect.ByClient
	source := watch.Source{Terms: watch.Always(reconnect.Terms{Grace: reconnect.Forever})}
	reports := source.Reports(arrange([]reconnect.Event{
		event(0, tap, reconnect.Joined, "s1"), event(1100, client, reconnect.Playing, ""),
		event(1200, client, reconnect.Suspended, ""), event(32_100, tap, reconnect.Held, "s1"),
		event(34_200, client, reconnect.Woke, ""), event(34_250, client, reconnect.Playing, ""),
		event(34_850, tap, reconnect.Attempted, "s2"), event(34_900, tap, reconnect.Refused, "s2"),
		event(35_100, client, reconnect.Detected, ""), event(35_200, tap, reconnect.Attempted, "s3"),
		event(35_600, tap, reconnect.Returned, "s3"), event(35_800, client, reconnect.Playing, ""),
	}))
	require.Len(t, reports, 1)
	assert.Equal(t, reconnect.OutcomeResumed, reports[0].Outcome)
	assert.False(t, reconnect.HasClass(reports[0].Findings, reconnect.ClassBug), reports[0].Findings)
}
