package live_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

// outcomes spells what became of each drop.
func outcomes(reports []reconnect.Report) []string {
	var spelled []string
	for _, report := range reports {
		spelled = append(spelled, report.Player+" "+string(report.Outcome)+" "+string(report.Reason))
	}
	return spelled
}

func TestBuiltinsGiveTheSameOutcomesOverRealSockets(t *testing.T) {
	builtins, err := scenario.Builtins()
	require.NoError(t, err)
	for _, builtin := range builtins {
		t.Run(builtin.ID, func(t *testing.T) {
			t.Parallel()
			virtual, err := scenario.Run(t.Context(), builtin.Scenario)
			require.NoError(t, err)

			synctest.Test(t, func(t *testing.T) {
				b := newBubble(t, builtin.Terms())
				performance, err := b.Play(t.Context(), b.address, builtin.Scenario, virtual.Duration, nil)
				require.NoError(t, err)
				<-performance.Done

				events := b.seen()
				for i := range events {
					events[i].Player = strings.TrimSuffix(events[i].Player, "@"+performance.Match)
				}
				played := builtin.Judge(events)
				assert.Empty(t, played.Failures)
				assert.ElementsMatch(t, outcomes(virtual.Reports), outcomes(played.Reports))
			})
		})
	}
}

func populate(t *testing.T, bots int) *bubble {
	t.Helper()
	b := newBubble(t, reconnect.DefaultPolicy().Terms)
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- b.Populate(ctx, b.address, bots) }()
	t.Cleanup(func() {
		stop()
		assert.NoError(t, <-done)
	})
	return b
}

// await lets the bubble's time pass until a new event matches.
func (b *bubble) await(t *testing.T, matches func(reconnect.Event) bool) reconnect.Event {
	t.Helper()
	for from, giveUpAt := len(b.seen()), time.Now().Add(time.Hour); time.Now().Before(giveUpAt); time.Sleep(10 * time.Millisecond) {
		events := b.seen()
		if i := slices.IndexFunc(events[from:], matches); i >= 0 {
			return events[from+i]
		}
		from = len(events)
	}
	require.FailNow(t, "no such event")
	return reconnect.Event{}
}

func TestATestersFaultWaitsOutABotsOwnDrop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := populate(t, 4)
		own := b.await(t, func(event reconnect.Event) bool { return event.Step == reconnect.Held })
		require.Empty(t, own.Fault)
		require.NoError(t, b.Inject(own.Player, fault.Fault{Kind: fault.Cut, For: 3 * time.Second}))
		b.await(t, func(event reconnect.Event) bool { return event.Fault != "" })
		b.await(t, func(event reconnect.Event) bool { return event.Player == own.Player && event.Step == reconnect.Synced })

		reports := slices.DeleteFunc(scenario.Scenario{}.Judge(b.seen()).Reports, func(r reconnect.Report) bool { return r.Player != own.Player })
		testers := reports[len(reports)-1]
		assert.Equal(t, reconnect.OutcomeResumed, testers.Outcome)
		assert.Equal(t, new(reconnect.Millis(3000)), testers.Gap)
	})
}

func TestABotJoinsAgainAfterAKickButNeverFightsASecondDevice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := populate(t, 1)
		isJoin := func(event reconnect.Event) bool { return event.Step == reconnect.Joined }
		first := b.await(t, isJoin)
		assert.Equal(t, "wired", first.Attributes.Text("connection"))
		require.NoError(t, b.Inject("ana", fault.Fault{Kind: fault.Kick}))
		b.await(t, isJoin)

		require.NoError(t, b.Inject("ana", fault.Fault{Kind: fault.SecondDevice}))
		before := len(b.seen())
		time.Sleep(20 * time.Second)
		assert.Empty(t, b.seen()[before:])
	})
}
