package track

import (
	"fmt"
	"net/netip"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// Conn is what one reader follows: a TCP connection, a UDP client's port, or the
// HTTP requests that share a key. It carries one session at a time.
type Conn struct {
	// Endpoint tells the services of one server apart, such as its lobby and its game. Set it before the first message.
	Endpoint string

	client   netip.AddrPort
	relayed  netip.AddrPort // where the server sees the client come from
	protocol *protocol.Protocol
	hangUp   func(fault.End)

	player  *player // nil until the client or the server says who it is
	session *session
	// entry is what the player's network did to the connection as it began.
	entry fault.Admission
	flow  *flow // nil on a stream
}

// session is one claim on a slot, as the wire shows it.
type session struct {
	id    string
	conn  *Conn
	match string

	// The handshake, the client's link and the server's hold each move on their own.
	stage stage
	link  linkState
	ended bool // the server has let go of it

	claim    claim
	token    reconnect.Token // that the client presented
	askedAt  time.Time
	syncedBy protocol.Meaning // what takes it from admitted to playing
	heardAt  time.Time        // when the server last got through to the client
	answer   *answer          // set while the stage is answered

	fault   fault.Kind // the last one to strike it
	silence silence
	proof   *proof   // set while a UDP session has yet to show that it works
	retry   *session // what its datagrams are an attempt at, once it has dropped
}

// answer is a Welcome that does not show by itself that a player is back.
type answer struct {
	protocol.Sign
	at time.Time
}

// stage is how far a session's handshake has come.
type stage int

const (
	opened   stage = iota // left by the client's Hello
	greeted               // left when the Hello reaches the server
	asked                 // left by the server's Welcome
	answered              // a return only; left by sustained traffic over UDP, or else by a second with no close
	admitted              // left when what completes the restore has arrived
	playing
)

// linkState is what has become of an admitted session's link.
type linkState int

const (
	linked   linkState = iota
	dropped            // an end has given it up, or a fault has severed it
	detected           // and the client knows
)

// claim is what a session has to do with the player's earlier slot.
type claim int

const (
	noClaim   claim = iota // a first join, as far as is known
	presumed               // the player's slot should still be there, and the wire does not say what they want
	requested              // the client asked for it
	granted                // and the wire shows that they got it
)

// silence is a span in which a fault let nothing through and told neither end.
type silence struct{ since, until time.Time }

// Open adds a connection. hangUp shows one end that it is gone, and must not
// block. On UDP, hanging up on the server gives the client a new port there.
func (t *Tracker) Open(client netip.AddrPort, read *protocol.Protocol, hangUp func(fault.End)) *Conn {
	c := &Conn{client: client, protocol: read, hangUp: hangUp}
	if t.config.Datagrams {
		c.flow = &flow{}
	}
	t.begin(c)
	return c
}

// Relay tells where the server now sees a connection come from.
func (t *Tracker) Relay(c *Conn, from netip.AddrPort) {
	if t.byRelayed[c.relayed] == c {
		delete(t.byRelayed, c.relayed)
	}
	if c.relayed = from; from.IsValid() {
		t.byRelayed[from], t.newest = c, c
	}
}

// Reread starts a connection over in the protocol that it turned out to speak. It
// reports false if it is too late, because the player has been reported.
func (t *Tracker) Reread(c *Conn, read *protocol.Protocol) bool {
	if p := c.player; p != nil {
		if c.session.claim != noClaim || p.current != nil {
			return false
		}
		p.link.Forget(c)
	}
	c.session.ended, c.player, c.protocol = true, nil, read
	t.begin(c)
	return true
}

// Close removes a connection that both ends are done with.
func (t *Tracker) Close(now time.Time, c *Conn) {
	t.now = now
	if c.flow != nil {
		t.fallSilent(c)
	}
	t.end(c.session, protocol.Sign{Reason: reconnect.Timeout}, true)
	t.Relay(c, netip.AddrPort{})
	c.hangUp = func(fault.End) {} // the player's history must not keep the sockets and their requests
	if c.player != nil {
		c.player.link.Forget(c)
	}
}

// Severed reports whether a fault has put an end to the connection.
func (c *Conn) Severed() bool {
	return c.entry.Refused || c.player != nil && !c.player.link.Carries(c)
}

// begin gives a connection its next session.
func (t *Tracker) begin(c *Conn) *session {
	return c.carry(t.newSession(c))
}

func (t *Tracker) newSession(c *Conn) *session {
	return &session{id: fmt.Sprintf("t-%010x", t.config.Random.Uint64()>>24), conn: c}
}

func (c *Conn) carry(s *session) *session {
	if c.session = s; c.player != nil {
		c.player.add(s)
	}
	return s
}

func (c *Conn) address() string { return c.client.Addr().String() }

func (s *session) player() *player { return s.conn.player }

// inPlay reports whether the session is the player's own, and nobody has given it up.
func (s *session) inPlay() bool {
	return s.stage >= admitted && s.link == linked && !s.ended && s == s.player().current
}

// silentAt reports whether a silent fault explains what happens at a time. Closes
// that it delayed arrive just after it ends, and UDP is silent until it proves not to be.
func (s *session) silentAt(at time.Time) bool {
	if s.silence.since.IsZero() || at.Before(s.silence.since) {
		return false
	}
	return s.proof != nil || at.Before(s.silence.until.Add(time.Second))
}
