package track_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
	"github.com/rejoin-console/rejoin/sim/tap/track"
)

const first = "10.0.0.1:1"

func (s *script) connect(read *protocol.Protocol) *conn {
	return s.enter(read, hello("", ""), welcome(protocol.Unsure, ""))
}

// withFirst has one UDP client play for two seconds.
func withFirst(t *testing.T, read *protocol.Protocol) (*script, *conn) {
	t.Helper()
	s := newScript(t, track.Config{Datagrams: true})
	c := s.connect(read)
	s.during(2*second, c.plays)
	s.expect("0s joined #1")
	return s, c
}

func TestAServerThatIgnoresTheNewPortGivesNoReturn(t *testing.T) {
	s, c := withFirst(t, plain)
	s.inject(first, fault.Rebind, 0)
	s.during(20*second, c.sends, func() { s.Stray(s.now, c.Conn, []protocol.Sign{traffic}) })
	s.expect("2s dropped #1 rebind", "2s attempted #2?")
	assert.False(t, s.standing(first).Playing)
	assert.Equal(t, 1, s.standing(first).OldOpen)

	s.during(2*second, c.plays)
	s.expect("2s closed #1 replaced?", "22s returned #2")
}

func TestABurstOfAnswersIsNoReturn(t *testing.T) {
	s, c := withFirst(t, plain)
	s.inject(first, fault.Rebind, 0)
	s.during(second/2, c.plays)
	s.during(20*second, c.sends)
	s.expect("2s dropped #1 rebind", "2s attempted #2?")
}

func TestSustainedTrafficIsAReturnFromItsFirstAnswer(t *testing.T) {
	s, c := withFirst(t, plain)
	s.inject(first, fault.Rebind, 0)
	s.during(second, c.sends)
	s.during(2*second, c.plays)
	s.expect("2s dropped #1 rebind", "2s attempted #2?", "2s closed #1 replaced?", "3s returned #2")
	assert.True(t, s.standing(first).Playing)
}

func TestASilenceIsADropUnlessTrafficFlowsAgain(t *testing.T) {
	s, c := withFirst(t, plain)
	s.inject(first, fault.Blackhole, 2*second)
	s.during(10*second, c.plays)
	s.expect()

	s.inject(first, fault.Blackhole, 2*second)
	s.during(10*second, c.sends)
	s.expect("12s dropped #1 blackhole", "14s attempted #2?")
}

func TestAServerThatOnlyAnswersHasNotGivenUpByItsSilence(t *testing.T) {
	s, c := withFirst(t, blind)
	s.inject(first, fault.Blackhole, time.Minute)
	s.during(70*second, c.plays)
	s.expect()
}

func TestALibrarysLastDatagramShowsWhoGaveUpAndWhen(t *testing.T) {
	s, c := withFirst(t, library)
	s.inject(first, fault.Rebind, 0)
	strays := func() { s.Stray(s.now, c.Conn, []protocol.Sign{traffic}) }
	s.during(6*second, c.sends, strays)
	s.during(2*second, c.sends)
	s.wait(time.Minute)
	s.expect("2s dropped #1 rebind", "8.1s held #1 timeout?", "10.1s detected #1?", "38.1s released #1 grace_expired?")
}

func TestADisconnectIsALeaveOnlyOnALinkThatWorks(t *testing.T) {
	disconnect := protocol.Sign{Says: protocol.Bye, Reason: reconnect.Left}
	s, c := withFirst(t, library)
	c.client(disconnect)
	s.expect("2s closed #1 left", "2s released #1 left")

	s, c = withFirst(t, library)
	s.inject(first, fault.OneWay, 3*second)
	s.during(2*second, c.sends)
	c.client(disconnect)
	s.expect("2s dropped #1 one_way", "4s detected #1", "4s held #1 connection_lost?")
	s.wait(2 * second)
	s.during(2*second, s.connect(library).plays)
	s.expect("6s attempted #2?", "6s returned #2")
	assert.Equal(t, first, s.lastPlayer())
}

func TestAcceptedAndThenThrownOutIsARefusal(t *testing.T) {
	s, c := withFirst(t, library)
	c.client(hello("", ""))
	c.server(welcome(protocol.Unsure, ""))
	s.during(second/2, c.plays)
	c.server(protocol.Sign{Says: protocol.Bye, Reason: reconnect.Kicked})
	s.expect("2s dropped #1", "2s detected #1", "2s attempted #2?", "2.5s refused #2 kicked")
}

func TestAPlayerIsFollowedToANewPortWithNoFault(t *testing.T) {
	s, _ := withFirst(t, plain)
	s.during(3*second, s.connect(plain).plays)
	s.expect("1.9s dropped #1", "2s attempted #2?", "2s closed #1 replaced?", "2s returned #2")
	assert.Equal(t, first, s.lastPlayer())
}

func TestANewPortSharesItsPlayersOutage(t *testing.T) {
	s, _ := withFirst(t, plain)
	s.inject(first, fault.Blackhole, 10*second)
	c := s.open(plain)
	assert.True(t, c.client(hello("", "")).Lost)
	s.during(10*second, func() { assert.True(t, c.client(traffic).Lost) })
	c.server(welcome(protocol.Unsure, ""))
	s.during(2*second, c.plays)
	s.expect("2s dropped #1 blackhole", "12s attempted #2?", "12s closed #1 replaced?", "12s returned #2")
}

func TestANewcomerIsNotTakenForAPlayerWhoStillSends(t *testing.T) {
	s, ana := withFirst(t, plain)
	s.inject(first, fault.Blackhole, time.Minute)
	ben := s.open(plain)
	ben.client(hello("", ""))
	s.during(second, ana.sends, ben.sends)
	assert.False(t, ben.server(welcome(protocol.Unsure, "")).Lost)
	s.expect("3s joined #2")
	assert.Equal(t, "10.0.0.1:2", s.lastPlayer())
}

func TestAWrongGuessIsMendedWhenTheOldPortPlaysOn(t *testing.T) {
	s, ana := withFirst(t, plain)
	ben := s.connect(plain)
	s.during(3*second, ben.plays)
	s.during(second, ben.plays, ana.plays)
	assert.Len(t, s.Standings(s.now), 2)

	s.inject(first, fault.Blackhole, second)
	assert.NotEqual(t, ana.client(traffic).Lost, ben.client(traffic).Lost, "they have a network each")
}

func TestAServerThatSendsEventsSaysWhetherARebindWasADrop(t *testing.T) {
	s, c := withFirst(t, plain)
	says := func(step reconnect.Step) { s.Align(s.now, reconnect.Event{At: s.now, Player: first, Step: step}) }
	says(reconnect.Joined)
	s.inject(first, fault.Rebind, 0)
	s.during(10*second, c.plays)
	s.expect()

	s.inject(first, fault.Rebind, 0)
	s.during(3*second, c.sends)
	says(reconnect.Held)
	s.during(3*second, c.plays)
	assert.False(t, s.standing(first).Playing, "the server's answers may be refusals")
	says(reconnect.Accepted)
	assert.True(t, s.standing(first).Playing)
	s.expect("12s dropped #1 rebind")
}
