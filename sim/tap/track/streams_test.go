package track_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
	"github.com/rejoin-console/rejoin/sim/tap/track"
)

// withAna has ana join on a protocol that shows resumes, with the token "one".
func withAna(t *testing.T) (*script, *conn) {
	t.Helper()
	s := newScript(t, track.Config{})
	c := s.enter(telling, hello("ana", ""), welcome(protocol.Fresh, "one"))
	s.expect("0s joined #1")
	return s, c
}

func (s *script) cutAndWait(player string) {
	s.t.Helper()
	s.inject(player, fault.Cut, second)
	s.expect("0s dropped #1 cut", "0s detected #1", "0s held #1 connection_lost?")
	s.wait(second)
}

func TestWhatAReturnIsCalled(t *testing.T) {
	for name, c := range map[string]struct {
		read   *protocol.Protocol
		secret string
		entry  protocol.Entry
		want   []string
	}{
		"the wire shows a resume": {telling, "one", protocol.Resumed, []string{"1s attempted #2", "1s accepted #2", "1s synced #2"}},
		"it shows a failed one":   {telling, "one", protocol.Fresh, []string{"1s attempted #2", "1s joined #2"}},
		"it shows a new join":     {telling, "", protocol.Fresh, []string{"1s joined #2"}},
		"this time it cannot say": {telling, "", protocol.Unsure, []string{"1s attempted #2?", "1s returned #2"}},
		"it never can":            {blind, "", protocol.Unsure, []string{"1s attempted #2?", "1s returned #2"}},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := withAna(t)
			s.cutAndWait("ana")
			s.enter(c.read, hello("ana", c.secret), welcome(c.entry, "two"))
			s.wait(2 * grace)
			s.expect(c.want...)
		})
	}
}

func TestOnlyANameOutlastsTheGracePeriod(t *testing.T) {
	for name, want := range map[string]reconnect.Step{"ana": reconnect.Returned, "": reconnect.Joined} {
		s := newScript(t, track.Config{})
		s.enter(blind, hello(name, ""), welcome(protocol.Unsure, ""))
		s.expect("0s joined #1")
		s.cutAndWait(s.lastPlayer())
		s.wait(grace)
		s.expect("30s released #1 grace_expired?")
		s.enter(blind, hello(name, ""), welcome(protocol.Unsure, ""))
		assert.Equal(t, want, s.events[len(s.events)-1].Step, name)
	}
}

func TestRetriesFailAtOnceUnlessTheFaultIsSilent(t *testing.T) {
	hangs := track.Fate{Until: start.Add(72 * second), Player: "ana"}
	fails := track.Fate{Lost: true, Player: "ana"}
	for kind, want := range map[fault.Kind]track.Fate{
		fault.Cut: fails, fault.HalfOpen: fails, fault.LoseReply: fails, fault.LateClose: fails, fault.WifiToCellular: fails,
		fault.Blackhole: hangs, fault.OneWay: hangs, fault.Tunnel: hangs,
		fault.Lag: {}, fault.Throttle: {},
	} {
		s, _ := withAna(t)
		s.inject("ana", kind, 72*second)
		dial := func(player string) track.Fate { return s.Dial(s.now, s.nextPort(), []protocol.Sign{hello(player, "")}) }
		assert.Equal(t, want, dial("ana"), kind)
		assert.Zero(t, dial("ben"), kind)
		s.wait(72 * second)
		assert.Zero(t, dial("ana"), kind)
	}
}

func TestAClientThatNamesItselfLateMeetsTheSameNetwork(t *testing.T) {
	s, _ := withAna(t)
	s.inject("ana", fault.Cut, 5*second)
	c := s.open(telling)
	assert.True(t, c.client(hello("", "one")).Lost)
	assert.Equal(t, []fault.End{fault.Client, fault.Server}, c.hungUp)

	s.wait(5 * second)
	s.inject("ana", fault.Blackhole, 5*second)
	c = s.open(telling)
	assert.Equal(t, start.Add(10*second), c.client(hello("", "one")).Until)
	assert.Empty(t, c.hungUp)
	assert.Equal(t, 3, s.standing("ana").Attempts)
}

func TestEveryRequestOfASoloClientIsItsOwn(t *testing.T) {
	s := newScript(t, track.Config{Solo: true, SoloName: "bot"})
	s.enter(telling, hello("seat-7", ""), welcome(protocol.Fresh, "one"))
	s.inject("bot", fault.Cut, second)
	assert.True(t, s.DialAside(s.now).Lost)
	assert.True(t, s.Dial(s.now, s.nextPort(), nil).Lost)

	s.wait(second)
	s.enter(telling, hello("seat-8", ""), welcome(protocol.Fresh, "two"))
	assert.Equal(t, "bot", s.lastPlayer())
	assert.Equal(t, "bot", s.Align(s.now, reconnect.Event{Player: "seat-8", Step: reconnect.Joined}).Player)
}

func TestASilenceIsADropOnlyOnceAnEndActs(t *testing.T) {
	s, c := withAna(t)
	s.inject("ana", fault.Blackhole, 2*second)
	s.wait(10 * second)
	s.expect()

	s.inject("ana", fault.OneWay, 20*second)
	s.wait(8 * second)
	c.client(bye)
	s.expect("10s dropped #1 one_way", "18s detected #1", "18s held #1 connection_lost?")
}

func TestAFaultIsPendingUntilItsSecondHalfStrikes(t *testing.T) {
	s, old := withAna(t)
	s.inject("ana", fault.LateClose, second)
	s.wait(second)
	s.enter(telling, hello("", "one"), welcome(protocol.Resumed, "two"))
	assert.True(t, s.standing("ana").Pending)
	assert.Equal(t, 1, s.standing("ana").OldOpen)

	s.wait(second)
	assert.Equal(t, []fault.End{fault.Client, fault.Server}, old.hungUp)
	assert.False(t, s.standing("ana").Pending)
	assert.Zero(t, s.standing("ana").OldOpen)
}

func TestACloseThatMayEvictIsATakeoverOnlyWhileThePlayerKnocks(t *testing.T) {
	evicts := protocol.Sign{Says: protocol.Bye, MayEvict: true}
	s, c := withAna(t)
	c.server(evicts)
	s.expect("0s held #1 connection_lost?")

	s, c = withAna(t)
	s.open(telling).client(hello("", "one"))
	c.server(evicts)
	s.expect("0s attempted #2", "0s closed #1 replaced?")
}

func TestASilentServerLetsInOnlyAConnectionThatStaysOpen(t *testing.T) {
	s := newScript(t, track.Config{})
	tacit := protocol.Sign{Says: protocol.Welcome, Tacit: true}
	s.enter(blind, hello("ana", ""), tacit).server(bye)
	s.enter(blind, hello("ben", ""), tacit)
	s.wait(time.Minute)
	s.expect("1s joined #1")
	assert.Equal(t, "ben", s.lastPlayer())
}

func TestAnUnreadAnswerIsAReturnOnlyIfTheConnectionStaysOpen(t *testing.T) {
	unread := protocol.Sign{Says: protocol.Welcome, Unread: true}
	s, _ := withAna(t)
	s.cutAndWait("ana")
	s.enter(blind, hello("ana", ""), unread).server(bye)
	s.enter(blind, hello("ana", ""), unread).client(bye)
	s.wait(2 * second)
	s.expect("1s attempted #2?", "1s refused #2 disconnected", "1s attempted #3?", "1s refused #3 unknown?")

	s.enter(blind, hello("ana", ""), unread)
	assert.False(t, s.standing("ana").Playing)
	s.wait(2 * grace)
	s.expect("3s attempted #4?", "3s returned #4")
}

func TestAnUnreadRefusalBesideTheOldSessionIsPutDownToIt(t *testing.T) {
	s, _ := withAna(t)
	s.inject("ana", fault.HalfOpen, second)
	s.wait(second)
	s.enter(blind, hello("ana", ""), protocol.Sign{Says: protocol.Welcome, Unread: true}).server(bye)
	s.expect("0s dropped #1 half_open", "0s detected #1", "1s attempted #2?", "1s refused #2 already_connected?")
}

func TestASlotIsReleasedIfTheLastAnswerWasARefusal(t *testing.T) {
	s, _ := withAna(t)
	s.cutAndWait("ana")
	s.wait(grace - 3*second/2)
	c := s.enter(blind, hello("ana", ""), protocol.Sign{Says: protocol.Welcome, Unread: true})
	s.wait(3 * second / 4)
	c.server(bye)
	s.wait(grace)
	s.expect("29.5s attempted #2?", "30.25s refused #2 disconnected", "30s released #1 grace_expired?")
}

func TestTheSecondCutOfAFaultFollowsAnUnreadAnswer(t *testing.T) {
	for _, kind := range []fault.Kind{fault.LoseReply, fault.CutDuringRestore} {
		s, _ := withAna(t)
		s.inject("ana", kind, second)
		s.expect("0s dropped #1 "+string(kind), "0s detected #1", "0s held #1 connection_lost?")
		s.wait(second)
		s.enter(blind, hello("ana", ""), protocol.Sign{Says: protocol.Welcome, Unread: true}).server()
		s.expect("1s attempted #2?", "1s returned #2", "1s dropped #2 "+string(kind), "1s detected #2",
			"1s held #2 connection_lost?")
	}
}

func TestAnOldConnectionsCloseHoldsNoSlotWhileAReturnIsProved(t *testing.T) {
	s, old := withAna(t)
	s.inject("ana", fault.Blackhole, second)
	s.wait(second)
	s.enter(blind, hello("ana", ""), protocol.Sign{Says: protocol.Welcome, Unread: true})
	old.client(bye)
	s.wait(2 * grace)
	s.expect("0s dropped #1 blackhole", "1s attempted #2?", "1s detected #1", "1s closed #1 connection_lost?",
		"1s returned #2")
}

func TestASecondHelloBeginsANewSessionOnTheSameConnection(t *testing.T) {
	s, c := withAna(t)
	c.client(protocol.Sign{Says: protocol.Bye, Reason: reconnect.Left})
	c.client(hello("", ""))
	c.client(hello("", ""))
	c.server(welcome(protocol.Unsure, ""))
	s.expect("0s closed #1 left", "0s released #1 left", "0s joined #2")
}

func TestStoppingInMidFaultGivesTheSlotUp(t *testing.T) {
	s, _ := withAna(t)
	s.cutAndWait("ana")
	s.Stop(s.now)
	s.wait(2 * grace)
	s.expect("1s released #1 left?")
}

func TestTheServersWordReplacesTheTapsGuesses(t *testing.T) {
	s := newScript(t, track.Config{})
	s.enter(blind, hello(reconnect.Fingerprint("device-1"), ""), welcome(protocol.Unsure, ""))
	id := s.lastPlayer()

	aligned := s.Align(s.now, reconnect.Event{Player: "device-1", Step: reconnect.Joined})
	assert.Equal(t, id, aligned.Player)
	assert.Equal(t, "device-1", aligned.Attributes.Text("server_player"))
	s.inject(id, fault.Cut, second)
	s.wait(2 * grace)
	s.expect("0s joined #1", "0s dropped #1 cut", "0s detected #1")
}

func TestAClientsEventsDoNotSpeakForTheServer(t *testing.T) {
	s, _ := withAna(t)
	s.Align(s.now, reconnect.Event{Player: "ana", Step: reconnect.Playing, By: reconnect.ByClient})
	s.cutAndWait("ana")
}

func TestNamesThatDoNotMatchAreListedUntilOneDoes(t *testing.T) {
	s, c := withAna(t)
	event := reconnect.Event{Player: "user-41", Step: reconnect.Joined}
	require.Equal(t, event, s.Align(s.now, event))
	tap, game := s.Unmatched()
	assert.Equal(t, [][]string{{"ana"}, {"user-41"}}, [][]string{tap, game})

	relayed := s.nextPort()
	s.Relay(c.Conn, relayed)
	event.Attributes = reconnect.Attributes{"address": relayed.String()}
	assert.Equal(t, "ana", s.Align(s.now, event).Player)
	tap, game = s.Unmatched()
	assert.Empty(t, append(tap, game...))
}

func TestALobbyBesideTheGameIsNoReturn(t *testing.T) {
	s := newScript(t, track.Config{})
	enter := func(endpoint string) {
		c := s.open(blind)
		c.Endpoint = endpoint
		c.client(hello("ana", ""))
		c.server(welcome(protocol.Unsure, ""))
	}
	enter("lobby")
	enter("game")
	s.expect("0s joined #1", "0s joined #2")
	require.Equal(t, "ana (2)", s.lastPlayer())

	s.inject("ana (2)", fault.Cut, second)
	s.expect("0s dropped #2 cut", "0s detected #2", "0s held #2 connection_lost?")
	s.wait(second)
	enter("game")
	s.expect("1s attempted #3?", "1s returned #3")
	assert.Equal(t, "ana (2)", s.lastPlayer())

	enter("lobby")
	s.expect("1s attempted #4?", "1s returned #4")
	assert.Equal(t, "ana", s.lastPlayer())
}

func TestAKickOfTheOldSessionAfterATakeoverIsNoKick(t *testing.T) {
	s, old := withAna(t)
	s.enter(telling, hello("ana", "one"), welcome(protocol.Resumed, "two"))
	s.expect("0s attempted #2", "0s accepted #2", "0s synced #2")
	old.server(protocol.Sign{Says: protocol.Bye, Reason: reconnect.Kicked})
	s.expect("0s closed #1 replaced?")
}

func TestAForgottenPlayerIsUnreportedUntilTheirNextConnection(t *testing.T) {
	s, _ := withAna(t)
	s.Align(s.now, reconnect.Event{Player: "user-41", Step: reconnect.Joined})
	s.cutAndWait("ana")
	assert.Equal(t, []string{"ana"}, s.Forget(s.now, []string{"ana", "user-41"}))
	s.wait(2 * grace)
	s.expect()
	assert.Empty(t, s.Standings(s.now))

	s.enter(blind, hello("ana", ""), welcome(protocol.Unsure, ""))
	s.expect("1m1s joined #2")
	_, strangers := s.Unmatched()
	assert.Empty(t, strangers)
}
