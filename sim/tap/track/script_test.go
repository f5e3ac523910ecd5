package track_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
	"github.com/rejoin-console/rejoin/sim/tap/track"
)

const (
	grace  = 30 * time.Second
	second = time.Second
)

var (
	start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

	// Protocols, as far as a tracker knows them.
	telling = &protocol.Protocol{ShowsResume: true}
	blind   = &protocol.Protocol{}
	library = &protocol.Protocol{KeepsAlive: true}
	plain   = protocol.OverUDP.Plain()

	traffic = protocol.Sign{Says: protocol.Traffic}
	bye     = protocol.Sign{Says: protocol.Bye}
)

func hello(player, secret string) protocol.Sign {
	return protocol.Sign{Says: protocol.Hello, Player: player, Token: protocol.TokenOf(secret)}
}

func welcome(entry protocol.Entry, secret string) protocol.Sign {
	return protocol.Sign{Says: protocol.Welcome, Entry: entry, Token: protocol.TokenOf(secret)}
}

// script plays a tracker's world on a virtual clock.
type script struct {
	*track.Tracker
	t        *testing.T
	now      time.Time
	ports    uint16
	events   []reconnect.Event
	told     int // how many of them a story has had
	sessions map[string]int
}

func newScript(t *testing.T, config track.Config) *script {
	t.Helper()
	s := &script{t: t, now: start, sessions: map[string]int{}}
	config.Grace = func() reconnect.Millis { return reconnect.MillisOf(grace) }
	config.Random = rand.New(rand.NewPCG(1, 2))
	config.Report = func(event reconnect.Event) { s.events = append(s.events, event) }
	s.Tracker = track.New(config)
	return s
}

func (s *script) wait(d time.Duration) {
	s.now = s.now.Add(d)
	s.Advance(s.now)
}

func (s *script) inject(player string, kind fault.Kind, length time.Duration) {
	s.t.Helper()
	require.NoError(s.t, s.Inject(s.now, player, fault.Fault{Kind: kind, For: length}))
}

func (s *script) standing(player string) track.Standing {
	s.t.Helper()
	standing, err := s.Standing(s.now, player)
	require.NoError(s.t, err)
	return standing
}

// expect requires the events since it was last called. "2s held #1 timeout?" is the
// first session held for a timeout, two seconds in, by inference.
func (s *script) expect(lines ...string) {
	s.t.Helper()
	var story []string
	for _, e := range s.events[s.told:] {
		s.sessions[e.Session] = cmp.Or(s.sessions[e.Session], len(s.sessions)+1)
		line := strings.TrimSpace(fmt.Sprintf("%s %s #%d %s%s", e.At.Sub(start), e.Step, s.sessions[e.Session], e.Reason, e.Fault))
		if e.Inferred {
			line += "?"
		}
		story = append(story, line)
	}
	s.told = len(s.events)
	require.Equal(s.t, lines, story)
}

func (s *script) lastPlayer() string { return s.events[len(s.events)-1].Player }

// conn is a connection from a new port of the one device.
type conn struct {
	*track.Conn
	s      *script
	from   netip.AddrPort
	hungUp []fault.End
}

func (s *script) nextPort() netip.AddrPort {
	s.ports++
	return netip.AddrPortFrom(netip.MustParseAddr("10.0.0.1"), s.ports)
}

func (s *script) open(read *protocol.Protocol) *conn {
	c := &conn{s: s, from: s.nextPort()}
	c.Conn = s.Open(c.from, read, func(end fault.End) { c.hungUp = append(c.hungUp, end) })
	return c
}

// enter makes a whole handshake.
func (s *script) enter(read *protocol.Protocol, asks, answer protocol.Sign) *conn {
	c := s.open(read)
	c.client(asks)
	c.server(answer)
	return c
}

func (c *conn) client(signs ...protocol.Sign) track.Fate { return c.send(fault.Client, signs) }
func (c *conn) server(signs ...protocol.Sign) track.Fate { return c.send(fault.Server, signs) }

func (c *conn) send(from fault.End, signs []protocol.Sign) track.Fate {
	m := track.Message{From: from, Signs: signs, Size: 100}
	fate := c.s.Send(c.s.now, c.Conn, m)
	if fate == (track.Fate{}) {
		c.s.Arrive(c.s.now, c.Conn, m)
	}
	return fate
}

// during has things happen ten times a second.
func (s *script) during(d time.Duration, actions ...func()) {
	for end := s.now.Add(d); s.now.Before(end); s.wait(100 * time.Millisecond) {
		for _, act := range actions {
			act()
		}
	}
}

// sends is a UDP client that gets no answer.
func (c *conn) sends() { c.client(traffic) }

// plays is a UDP client whose server answers whatever reaches it.
func (c *conn) plays() {
	if !c.client(traffic).Lost {
		c.server(traffic)
	}
}
