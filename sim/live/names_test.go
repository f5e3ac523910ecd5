package live_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/live"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// visitor is a client that the server does not run, as a person's page is.
type visitor struct {
	token   string // its first
	leave   func()
	stopped chan reconnect.Reason
}

// visit joins as mira, and fails unless that works at once.
func (b *bubble) visit(t *testing.T) visitor {
	t.Helper()
	ctx, leave := context.WithCancel(t.Context())
	stopped, tokens := make(chan reconnect.Reason, 1), make(chan string, 100)
	client := live.Bot{Address: b.address, Caller: wire.Caller{Player: "mira"}, Heard: func(message *wire.Message) {
		if message.Type == wire.Welcome {
			tokens <- message.Token
		}
	}}
	go func() {
		reason, _ := client.Run(ctx)
		stopped <- reason
	}()
	synctest.Wait()
	require.Len(t, tokens, 1, "welcomes")
	return visitor{<-tokens, leave, stopped}
}

func (b *bubble) releases() (reasons []reconnect.Reason) {
	for _, event := range b.seen() {
		if event.Step == reconnect.Released {
			reasons = append(reasons, event.Reason)
		}
	}
	return reasons
}

func TestWhoeverLeftDuringADropCanJoinAtOnce(t *testing.T) {
	for _, kind := range []fault.Kind{fault.Cut, fault.HalfOpen, fault.Blackhole, fault.Suspend, fault.ExpiredToken} {
		for away, released := range map[time.Duration]reconnect.Reason{
			time.Second: reconnect.Left, time.Minute: reconnect.GraceExpired,
		} {
			synctest.Test(t, func(t *testing.T) {
				b := newBubble(t, reconnect.DefaultPolicy().Terms)
				first := b.visit(t)
				require.NoError(t, b.Inject("mira", fault.Fault{Kind: kind, For: time.Hour}))
				time.Sleep(away)
				first.leave()
				<-first.stopped

				evicted, err := b.FreeName("mira", first.token, false)
				require.NoError(t, err)
				assert.False(t, evicted)
				b.visit(t)
				assert.Equal(t, []reconnect.Reason{released}, b.releases(), kind)
			})
		}
	}
}

func TestANameInUseIsTakenOnlyOnPurpose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBubble(t, reconnect.DefaultPolicy().Terms)
		earlier := b.visit(t)
		earlier.leave()
		<-earlier.stopped
		owner := b.visit(t)

		for _, token := range []string{"", earlier.token} {
			_, err := b.FreeName("mira", token, false)
			require.ErrorIs(t, err, reconnect.ErrConflict)
			require.ErrorContains(t, err, "is playing")
		}
		require.NoError(t, b.Inject("mira", fault.Fault{Kind: fault.Cut, For: time.Hour}))
		_, err := b.FreeName("mira", "", false)
		require.ErrorContains(t, err, "is away")
		require.Equal(t, []reconnect.Reason{reconnect.Left}, b.releases())

		evicted, err := b.FreeName("mira", "", true)
		require.NoError(t, err)
		assert.True(t, evicted)
		assert.Equal(t, reconnect.Kicked, <-owner.stopped)
	})
}

func TestABotsNameIsNeverGivenAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := populate(t, 1)
		b.await(t, func(event reconnect.Event) bool { return event.Step == reconnect.Joined })
		require.NoError(t, b.Inject("ana", fault.Fault{Kind: fault.Kick}))
		_, err := b.FreeName("ana", "", true)
		assert.ErrorContains(t, err, "one of the bots")
	})
}

func TestASecondDeviceLeavesAPersonsName(t *testing.T) {
	for name, then := range map[string]func(*testing.T, *bubble, visitor){
		"by itself": func(*testing.T, *bubble, visitor) { time.Sleep(11 * time.Second) },
		"when they leave": func(t *testing.T, b *bubble, v visitor) {
			t.Helper()
			_, err := b.FreeName("mira", v.token, false)
			require.NoError(t, err)
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			b := newBubble(t, reconnect.DefaultPolicy().Terms)
			person := b.visit(t)
			require.NoError(t, b.Inject("mira", fault.Fault{Kind: fault.SecondDevice}))
			require.Equal(t, reconnect.Replaced, <-person.stopped)
			require.Equal(t, []string{"mira"}, b.Matches()[0].Players)

			then(t, b, person)
			assert.Empty(t, b.Matches()[0].Players, name)
			assert.Equal(t, []reconnect.Reason{reconnect.Left}, b.releases(), name)
		})
	}
}
