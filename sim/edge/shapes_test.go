package edge_test

import (
	"cmp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/server"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// These are the ways reconnects fail that a scenario's expectations cannot state.

func TestABroadcastReachesAResumedPlayerOnce(t *testing.T) {
	s := newStage(t, server.Config{})
	first := s.join("ana")
	second := s.resume(first).acknowledge()
	s.wait(2 * arena.TickLength)

	require.Len(t, second.inbox, 2)
	assert.Len(t, second.inbox[1].View.Players, 1)
	assert.Equal(t, []*wire.Message{{Type: wire.Bye, Reason: reconnect.Replaced}}, first.inbox[1:])
}

func TestARestoreDeclaresTheEventsItLeavesOut(t *testing.T) {
	s := newStage(t, server.Config{})
	s.policy.Grace = 120_000
	first := s.join("ana")
	first.Hangup()
	s.wait(100 * time.Second)

	s.resume(first) // its reply is as good as lost, for it never acknowledges
	back := s.resume(first).acknowledge()
	assert.Len(t, back.answer().Missed, 16)
	assert.Equal(t, 4, back.answer().Omitted)
	assert.Equal(t, 20, back.answer().State.Score)
	assert.Empty(t, s.resume(back).answer().Missed)
}

func TestAMatchThatReusesTheNumbersRefusesOldTokens(t *testing.T) {
	s := newStage(t, server.Config{})
	before := s.join("ana")
	s.inject(fault.Crash, time.Second)
	s.wait(time.Second)
	after := s.join("ana")
	require.Equal(t, before.answer().Match, after.answer().Match)
	require.Equal(t, before.answer().Serial, after.answer().Serial)

	assert.Equal(t, reconnect.ServerRestarted, s.resume(before).answer().Reason)
}

func TestAnInputSentAgainIsAppliedOnce(t *testing.T) {
	s := newStage(t, server.Config{})
	shot := &wire.Message{Type: wire.Input, Seq: 1, Input: arena.Input{Shoot: true}}
	first := s.join("ana")
	first.Send(shot)
	second := s.resume(first)
	second.Send(shot)

	assert.Equal(t, 1, second.answer().Seq)
	assert.Equal(t, 1, s.ana().Shots)
}

func TestAHeldInputStopsAtTheDrop(t *testing.T) {
	s := newStage(t, server.Config{})
	first := s.join("ana")
	first.Send(&wire.Message{Type: wire.Input, Seq: 1, Input: arena.Input{DX: arena.Width/2 - first.answer().State.X}})
	s.wait(time.Second)
	first.Hangup()
	stoppedAt := s.ana().X
	require.NotEqual(t, first.answer().State.X, stoppedAt)

	s.wait(time.Second)
	s.resume(first)
	s.wait(time.Second)
	assert.Equal(t, stoppedAt, s.ana().X)
}

func TestOnlyAVulnerablePlayerIsHarmedWhileAway(t *testing.T) {
	for rule, harmed := range map[reconnect.WhileAway]bool{reconnect.Shielded: false, reconnect.Vulnerable: true} {
		s := newStage(t, server.Config{})
		s.policy.WhileAway, s.policy.Grace = rule, 120_000
		s.join("ana").Hangup()
		s.AddDevice(wire.Caller{Player: "ben"})
		s.wait(time.Minute)
		assert.Equal(t, harmed, slices.ContainsFunc(s.events, func(event reconnect.Event) bool { return event.Harmful }), rule)
	}
}

func TestAWokenClientsInputsArriveAfterTheResume(t *testing.T) {
	s := newStage(t, server.Config{})
	s.policy.HeartbeatTimeout = 8000
	var seqs []int
	s.AddDevice(wire.Caller{Player: "ana"}).Listen = func(message *wire.Message) {
		if message.Seq > 0 {
			seqs = append(seqs, message.Seq)
		}
	}
	s.wait(time.Second)
	s.inject(fault.Suspend, 15*time.Second)
	s.wait(14 * time.Second)
	require.Empty(t, s.all(reconnect.Detected), "a frozen client has no timers")
	beforeWaking := len(seqs)

	s.wait(1200 * time.Millisecond)
	lost := seqs[beforeWaking]
	assert.Equal(t, []int{lost, lost}, seqs[beforeWaking:], "once into the dead link, once after the resume")
	assert.Equal(t, lost, s.ana().Seq)
}

func TestAttemptsAfterACrashAreSpread(t *testing.T) {
	const players = 500
	s := newStage(t, server.Config{MatchSize: players})
	s.AddDevice(wire.Caller{Player: "ana"})
	for i := 1; i < players; i++ {
		s.AddDevice(wire.Caller{Player: strconv.Itoa(i)})
	}
	s.wait(0)
	s.inject(fault.Crash, 5*time.Second)
	s.wait(15 * time.Second)

	attempts := s.all(reconnect.Attempted)
	require.Len(t, attempts, players)
	inOneTick := map[time.Time]int{}
	for _, attempt := range attempts {
		tick := attempt.At.Truncate(arena.TickLength)
		inOneTick[tick]++
		assert.Less(t, inOneTick[tick], players/20)
	}
}

func TestAMatchIsShownAtHalfRateUntilSomeoneWantsEveryTick(t *testing.T) {
	s := newStage(t, server.Config{})
	walker := s.dial(wire.Caller{Player: "ana"}, wire.Message{Type: wire.Join, HalfRate: true})
	framesOfTenTicks := func(seq, dx int) int {
		walker.Send(&wire.Message{Type: wire.Input, Seq: seq, Input: arena.Input{DX: dx, Shoot: true}})
		walker.inbox = nil
		s.wait(10 * arena.TickLength)
		return len(walker.inbox)
	}
	inward := cmp.Compare(arena.Width/2, s.ana().X)
	assert.Equal(t, 5, framesOfTenTicks(1, inward))
	s.join("ben")
	assert.Equal(t, 10, framesOfTenTicks(2, inward))
}
