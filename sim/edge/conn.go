package edge

import (
	"slices"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/session"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// maxBacklog is how many messages of a connection may wait in its network. One
// more resets it, as a full buffer would.
const maxBacklog = 4096

// Socket is the client's end of a connection. Neither call may block or reach
// back into the Edge.
type Socket interface {
	Deliver(*wire.Message)
	// Close follows the last Deliver, unless the client hung up first.
	Close()
}

// Conn is one connection from a client, through its player's network, to the server.
type Conn struct {
	edge    *Edge
	network *network
	socket  Socket
	session *session.Session

	through    bool            // the server has seen it
	early      []*wire.Message // sent before that
	backlog    int
	clientGone bool
}

// Dial starts a connection. While the player's network is down it fails or hangs.
func (e *Edge) Dial(caller wire.Caller, socket Socket) *Conn {
	c := e.newConn(e.network(caller.Player), caller, socket, "")
	c.dial()
	e.deliverReady()
	return c
}

// Send carries a message from the client.
func (c *Conn) Send(message *wire.Message) {
	c.send(message)
	c.edge.deliverReady()
}

// Hangup says that the client has closed its end.
func (c *Conn) Hangup() {
	c.hangup()
	c.edge.deliverReady()
}

func (e *Edge) newConn(n *network, caller wire.Caller, socket Socket, cause fault.Kind) *Conn {
	c := &Conn{edge: e, network: n, socket: socket}
	c.session = e.Server.Connect(caller, (*serverEnd)(c), cause)
	n.conns++
	return c
}

func (c *Conn) dial() {
	switch admission := c.network.link.Dial(c.edge.now); {
	case c.clientGone:
	case admission.Refused:
		c.edge.post(parcel{conn: c, kind: refused})
	case !admission.HangsUntil.IsZero():
		c.edge.post(parcel{at: admission.HangsUntil, conn: c, kind: dialing})
	default:
		c.open()
	}
}

func (c *Conn) open() {
	c.through = true
	c.network.link.Open(c)
	for _, message := range c.early {
		c.transmit(fault.Server, message)
	}
	c.early = nil
}

func (c *Conn) send(message *wire.Message) {
	switch {
	case c.clientGone:
	case c.through:
		c.transmit(fault.Server, message)
	case len(c.early) < maxBacklog:
		c.early = append(c.early, message)
	default:
		c.closeClient()
	}
}

func (c *Conn) hangup() {
	switch {
	case !c.loseClient():
	case c.through:
		c.transmit(fault.Server, nil)
	default:
		c.edge.delayed = slices.DeleteFunc(c.edge.delayed, func(p parcel) bool { return p.conn == c && p.kind == dialing })
	}
}

func (c *Conn) closeClient() {
	if c.loseClient() {
		c.socket.Close()
	}
}

// loseClient is true the first time.
func (c *Conn) loseClient() bool {
	if c.clientGone {
		return false
	}
	c.clientGone = true
	c.network.conns--
	c.session.Detected(c.edge.now)
	return true
}

// transmit hands the link a message, or with nil the sender's close.
func (c *Conn) transmit(to fault.End, message *wire.Message) {
	e, sent := c.edge, fault.Message{To: to}
	if message != nil {
		sent.Hint = message.Hint()
		if c.network.throttledUntil.After(e.now) { // measuring a message is costly
			sent.Size = len(message.Encode())
		}
	}
	verdict := c.network.link.Send(e.now, c, sent, e.random)
	switch {
	case verdict.Lost:
	case c.backlog >= maxBacklog:
		c.network.link.Forget(c)
		e.postCloses([]fault.Close[*Conn]{{Conn: c, End: fault.Client}, {Conn: c, End: fault.Server}}, "")
	default:
		c.backlog++
		e.post(parcel{at: verdict.At, conn: c, kind: carried, to: to, message: message})
	}
	e.postCloses(verdict.Closes, verdict.Cause)
}

// serverEnd is a Conn as the server holds it.
type serverEnd Conn

func (s *serverEnd) Send(message *wire.Message) { (*Conn)(s).transmit(fault.Client, message) }
func (s *serverEnd) Close()                     { (*Conn)(s).transmit(fault.Client, nil) }
