package checklist

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
)

const byTap, byClient = reconnect.ByTap, reconnect.ByClient

func event(ms int, by reconnect.Witness, step reconnect.Step, session string) reconnect.Event {
	e := reconnect.Event{At: second(1e9).Add(time.Duration(ms) * time.Millisecond), By: by, Step: step, Session: session}
	e.Player, e.Match = "ana", "m1"
	e.Reason = map[reconnect.Step]reconnect.Reason{reconnect.Held: reconnect.ConnectionLost, reconnect.Refused: "http_404"}[step]
	if step == reconnect.Playing {
		e.Slot = "seat-2"
	}
	return e
}

// These are in the order in which they reached a check of SignalR, whose frozen client
// was refused its old connection and got its seat back on a new one.
func TestPlayThatQueuedUpInAFrozenClientIsNoRecovery(t *testing.T) {
	source := watch.Source{Terms: watch.Always(reconnect.Terms{Grace: reconnect.Forever})}
	reports := source.Reports(arrange([]reconnect.Event{
		event(0, byTap, reconnect.Joined, "s1"), event(1100, byClient, reconnect.Playing, ""),
		event(1200, byClient, reconnect.Suspended, ""), event(32_100, byTap, reconnect.Held, "s1"),
		event(34_200, byClient, reconnect.Woke, ""), event(34_250, byClient, reconnect.Playing, ""),
		event(34_850, byTap, reconnect.Attempted, "s2"), event(34_900, byTap, reconnect.Refused, "s2"),
		event(35_100, byClient, reconnect.Detected, ""), event(35_200, byTap, reconnect.Attempted, "s3"),
		event(35_600, byTap, reconnect.Returned, "s3"), event(35_800, byClient, reconnect.Playing, ""),
	}))
	require.Len(t, reports, 1)
	assert.Equal(t, reconnect.OutcomeResumed, reports[0].Outcome)
	assert.False(t, reconnect.HasClass(reports[0].Findings, reconnect.ClassBug), reports[0].Findings)
}

func TestALateDetectedIsNoSecondDrop(t *testing.T) {
	reports := watch.Source{}.Reports(arrange([]reconnect.Event{
		event(0, byTap, reconnect.Joined, "s1"), event(900, byClient, reconnect.Playing, ""),
		event(1000, byTap, reconnect.Dropped, "s1"), event(1000, byTap, reconnect.Held, "s1"),
		event(5300, byTap, reconnect.Attempted, "s2"), event(5350, byTap, reconnect.Returned, "s2"),
		event(5370, byClient, reconnect.Detected, ""), event(5450, byClient, reconnect.Playing, ""),
	}))
	require.Len(t, reports, 1)
	assert.Equal(t, reconnect.OutcomeResumed, reports[0].Outcome)
}

// The tap tells of the replacement only at s3, since the return as s2 was too brief for it.
func TestAUDPSessionIsReplacedByTheFirstReturnThatPlayed(t *testing.T) {
	replaced := event(6000, byTap, reconnect.Closed, "s1")
	replaced.Reason, replaced.Inferred = reconnect.Replaced, true
	arranged := said(arrange([]reconnect.Event{
		event(0, byTap, reconnect.Joined, "s1"), event(900, byClient, reconnect.Playing, ""),
		event(1000, byTap, reconnect.Dropped, "s1"), event(3000, byTap, reconnect.Attempted, "s2"),
		event(3100, byClient, reconnect.Playing, ""), event(6000, byTap, reconnect.Attempted, "s3"), replaced,
		event(6000, byTap, reconnect.Returned, "s3"), event(6100, byClient, reconnect.Playing, ""),
	}))
	assert.Equal(t, arranged.steps(reconnect.Attempted)[0].At, arranged.last(reconnect.Closed).At)
}
