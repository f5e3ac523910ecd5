package bot_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/bot"
	"github.com/rejoin-console/rejoin/sim/wire"
)

var start = time.Unix(1000, 0)

func welcome(token string) *wire.Message {
	return &wire.Message{Type: wire.Welcome, Token: token, Lifetime: 300_000, Timeout: 8000, State: &arena.State{}}
}

// joined gives a bot that is playing on socket 1, with the token "first".
func joined() *bot.Bot {
	b := bot.New(start, "ana", "", 1)
	b.Advance(start)
	b.Receive(start, 1, welcome("first"))
	return b
}

// redial cuts socket 1, and gives the attempt that follows.
func redial(t *testing.T, b *bot.Bot, now time.Time) bot.Action {
	t.Helper()
	b.Closed(now, 1)
	actions := b.Advance(b.Due())
	require.Len(t, actions, 1)
	return actions[0]
}

func TestAWrongDeviceClockExpiresNoToken(t *testing.T) {
	attempt := redial(t, joined(), start.Add(7*time.Hour))
	resume := &wire.Message{Type: wire.Resume, Token: "first", Client: 1, Attempt: 2, HalfRate: true}
	assert.Equal(t, bot.Action{Verb: bot.Dial, Socket: 2, Message: resume}, attempt)
}

func TestNothingFromAReplacedSocketCounts(t *testing.T) {
	b := joined()
	redial(t, b, start)
	b.Receive(start, 2, welcome("second"))

	assert.Empty(t, b.Receive(start, 1, &wire.Message{Type: wire.Bye, Reason: reconnect.Replaced}))
	assert.Empty(t, b.Closed(start, 1))
	assert.True(t, b.Playing())
}

func TestOnlyAlreadyConnectedIsRetried(t *testing.T) {
	for reason, verdict := range map[reconnect.Reason]reconnect.Reason{
		reconnect.AlreadyConnected: "",
		reconnect.TokenExpired:     reconnect.TokenExpired,
		reconnect.GraceExpired:     reconnect.GraceExpired,
	} {
		b := joined()
		redial(t, b, start)
		b.Receive(start, 2, &wire.Message{Type: wire.Refused, Reason: reason})
		assert.Equal(t, verdict, b.Stopped())
	}
}

func TestTheRetryLoopGivesUpAndSaysSo(t *testing.T) {
	b := joined()
	b.Closed(start, 1)
	var last time.Time
	for b.Stopped() == "" {
		last = b.Due()
		b.Advance(last)
	}
	assert.Equal(t, bot.GaveUp, b.Stopped())
	assert.WithinRange(t, last, start.Add(bot.Patience), start.Add(bot.Patience+bot.AttemptTimeout))
}

func TestASnapshotReplacesTheState(t *testing.T) {
	b := joined()
	carrying := arena.Avatar{ID: "ana", State: arena.State{Inventory: arena.Inventory{Gems: 2}}}
	b.Receive(start, 1, &wire.Message{Type: wire.Frame, View: &arena.View{Players: []arena.Avatar{carrying}}})
	require.Equal(t, carrying.State, b.State())

	redial(t, b, start)
	b.Receive(start, 2, welcome("second"))
	assert.Zero(t, b.State().Inventory)
}

func TestOnlyInputsThatTheServerLacksAreSentAgain(t *testing.T) {
	b := joined()
	frame := &wire.Message{Type: wire.Frame, View: &arena.View{Players: []arena.Avatar{{ID: "ana"}}}}
	for second := range 3 {
		require.Len(t, b.Receive(start.Add(time.Duration(second)*time.Second), 1, frame), 1)
	}
	redial(t, b, start)
	back := welcome("second")
	back.Resumed, back.Seq = true, 1

	var resent []int
	for _, action := range b.Receive(start, 2, back) {
		resent = append(resent, action.Message.Seq)
	}
	assert.Equal(t, []int{2, 3}, resent)
}
