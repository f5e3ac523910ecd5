package edge_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/server"
	"github.com/rejoin-console/rejoin/sim/session"
	"github.com/rejoin-console/rejoin/sim/wire"
)

func TestATokenStaysGoodUntilANewerOneIsAcknowledged(t *testing.T) {
	s := newStage(t, server.Config{})
	first := s.join("ana")
	require.True(t, s.resume(first).answer().Resumed)
	third := s.resume(first).acknowledge()
	require.True(t, third.answer().Resumed)

	assert.Equal(t, reconnect.TokenUsed, s.resume(first).answer().Reason)
	assert.False(t, third.closed, "a refusal costs the player nothing")
}

func TestATokenIsGoodForItsOwnPlayerOnly(t *testing.T) {
	s := newStage(t, server.Config{})
	s.join("ana")
	assert.Equal(t, reconnect.BadSignature, s.resume(s.join("ben")).answer().Reason)
	for _, token := range []string{"", "AAAA", "not base64!"} {
		c := s.dial(wire.Caller{Player: "ana"}, wire.Message{Type: wire.Resume, Token: token})
		assert.Equal(t, reconnect.BadSignature, c.answer().Reason)
	}
}

func TestATokenFromBeforeARestartIsNotTakenForAForgery(t *testing.T) {
	before := newStage(t, server.Config{}).join("ana")
	s := newStageAt(t, time.Unix(2000, 0), server.Config{})
	assert.Equal(t, reconnect.ServerRestarted, s.resume(before).answer().Reason)

	namesake := s.join("ana") // in a match and a slot with the old token's numbers
	assert.Equal(t, reconnect.ServerRestarted, s.resume(before).answer().Reason)
	assert.False(t, namesake.closed)
}

func TestEachRefusalWinsOverTheLaterOnes(t *testing.T) {
	// In every case the token has expired too, and the match ends at 60 s.
	for want, story := range map[reconnect.Reason]func(*stage){
		reconnect.ServerRestarted: func(s *stage) { s.inject(fault.Kick, 0); s.join("ana"); s.inject(fault.Crash, 0); s.wait(time.Hour) },
		reconnect.Kicked:          func(s *stage) { s.inject(fault.Kick, 0); s.wait(time.Hour) },
		reconnect.MatchEnded:      func(s *stage) { s.inject(fault.Cut, 0); s.wait(time.Hour) },
		reconnect.GraceExpired:    func(s *stage) { s.inject(fault.Cut, 0); s.wait(31 * time.Second) },
		reconnect.TokenExpired:    func(s *stage) { s.inject(fault.Cut, 0); s.wait(29 * time.Second) },
	} {
		s := newStage(t, server.Config{MatchLength: time.Minute})
		s.policy.TokenLifetime = 1000
		first := s.join("ana")
		story(s)
		assert.Equal(t, want, s.resume(first).answer().Reason)
	}
}

func TestTheGracePeriodEndsToTheMillisecond(t *testing.T) {
	for gap, resumed := range map[time.Duration]bool{30_000 * time.Millisecond: true, 30_001 * time.Millisecond: false} {
		s := newStage(t, server.Config{})
		first := s.join("ana")
		s.wait(10 * time.Millisecond) // off the beat of the ticks
		first.Hangup()
		s.wait(gap)
		assert.Equal(t, resumed, s.resume(first).answer().Resumed, gap)
	}
}

func TestAPolicyAppliesToLaterDropsOfThoseItNames(t *testing.T) {
	s := newStage(t, server.Config{})
	phone := wire.Caller{Attributes: reconnect.Attributes{"connection": "cellular"}}
	phone.Player = "early"
	s.dial(phone, wire.Message{Type: wire.Join}).Hangup()
	phone.Player = "late"
	late, wired := s.dial(phone, wire.Message{Type: wire.Join}), s.join("wired")

	s.policy.Overrides = []reconnect.Override{{When: map[string]string{"connection": "cellular"}, Terms: reconnect.Terms{Grace: 60_000}}}
	late.Hangup()
	wired.Hangup()
	s.wait(45 * time.Second)
	assert.Equal(t, []string{"late"}, s.Server.Matches()[0].Players())
}

func TestAGhostIsDrawnUntilItsSessionEnds(t *testing.T) {
	s := newStage(t, server.Config{})
	s.policy.HeartbeatTimeout = 8000
	first := s.join("ana")
	match := s.Server.Matches()[0]
	require.NoError(t, match.Plant([]session.Bug{session.KeepOldSession}))

	s.inject(fault.HalfOpen, 2*time.Second)
	assert.True(t, s.ana().Ghost)
	s.wait(2 * time.Second)
	s.resume(first)
	require.Len(t, match.View().Players, 2)
	assert.False(t, match.View().Players[0].Ghost)
	assert.True(t, match.View().Players[1].Ghost)
	s.wait(7 * time.Second)
	assert.Len(t, match.View().Players, 1)
}

func TestAnAttemptFailsAtOnceWhileTheNetworkIsDownAndTheDeviceSaysWhenItIsBack(t *testing.T) {
	s := newStage(t, server.Config{})
	var notices []time.Time
	s.Online = func(string) { notices = append(notices, s.Now()) }
	first, backAt := s.join("ana"), s.Now().Add(5*time.Second)
	s.inject(fault.Cut, 5*time.Second)
	assert.True(t, s.resume(first).closed)
	assert.True(t, s.resume(first).closed)

	s.wait(6 * time.Second)
	assert.Empty(t, s.all(reconnect.Attempted))
	assert.Equal(t, []time.Time{backAt}, notices)
	assert.True(t, s.resume(first).answer().Resumed)
}

func TestAnAttemptThatALaterOneOvertookIsIgnored(t *testing.T) {
	s := newStage(t, server.Config{})
	token := s.join("ana").answer().Token
	resume := func(client uint32, attempt int) *wire.Message {
		c := s.dial(wire.Caller{Player: "ana"}, wire.Message{Type: wire.Resume, Token: token, Client: client, Attempt: attempt})
		if len(c.inbox) == 0 {
			return nil
		}
		return c.answer()
	}
	require.True(t, resume(7, 3).Resumed)
	assert.Nil(t, resume(7, 2))
	assert.True(t, resume(8, 1).Resumed, "another client counts for itself")
}

func TestAnAttemptGivenUpInABlackholeNeverArrives(t *testing.T) {
	s := newStage(t, server.Config{})
	first := s.join("ana")
	s.inject(fault.Blackhole, 5*time.Second)
	s.resume(first).Hangup()
	patient := s.resume(first)
	s.wait(4999 * time.Millisecond)
	require.Empty(t, patient.inbox)

	s.wait(time.Millisecond)
	assert.True(t, patient.answer().Resumed)
	assert.Len(t, s.all(reconnect.Attempted), 1)
}

func TestAResumeInFlightWhenTheLinkFallsSilentDropsByThatFault(t *testing.T) {
	s := newStage(t, server.Config{})
	first := s.join("ana")
	first.Hangup()
	s.inject(fault.Lag, time.Second)
	second := s.resume(first)
	s.inject(fault.Blackhole, time.Minute)
	s.wait(time.Second)
	second.Hangup()

	drops := s.all(reconnect.Dropped)
	require.Len(t, drops, 2)
	assert.EqualValues(t, fault.Blackhole, drops[1].Fault)
}

func TestNoEventHoldsAToken(t *testing.T) {
	s := newStage(t, server.Config{})
	first := s.join("ana")
	second := s.resume(first).acknowledge()
	events, err := json.Marshal(s.events)
	require.NoError(t, err)
	for _, c := range []*client{first, second} {
		assert.NotContains(t, string(events), c.answer().Token)
		assert.Contains(t, string(events), reconnect.Fingerprint(c.answer().Token))
	}
}

func TestAFloodIntoADeadNetworkResetsThatConnectionAlone(t *testing.T) {
	s := newStage(t, server.Config{})
	ana, ben := s.join("ana"), s.join("ben")
	s.inject(fault.Blackhole, time.Minute)
	for range 5000 {
		ana.Send(&wire.Message{Type: wire.Ping})
	}
	assert.True(t, ana.closed)
	assert.False(t, ben.closed)
}

func TestMatchesFillAndEndOnlyOnceNoSlotIsHeld(t *testing.T) {
	s := newStage(t, server.Config{MatchSize: 2})
	s.policy.Grace = 120_000
	var matches []string
	for _, player := range []string{"ana", "ben", "cleo"} {
		c := s.join(player)
		matches = append(matches, c.answer().Match)
		c.Hangup()
	}
	assert.Equal(t, []string{"m-1", "m-1", "m-2"}, matches)
	s.wait(119 * time.Second)
	assert.Len(t, s.Server.Matches(), 2)
	s.wait(2 * time.Minute)
	assert.Empty(t, s.Server.Matches())
}
