package edge

import (
	"slices"
	"sort"
	"time"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/wire"
)

type parcelKind int

const (
	dialing parcelKind = iota // a connection that waits for its network
	refused                   // a connection that its device could not make
	online                    // a device's notice that its network is back
	waking                    // the end of a suspend
	carried                   // a message, or with none the other end's close
	reset                     // a close that a fault shows to one end
)

// parcel is something on its way to an end. Everything is queued, even with no
// delay, so that neither the server nor a bot is ever re-entered.
type parcel struct {
	at      time.Time
	conn    *Conn
	network *network // in place of conn, for online and waking
	kind    parcelKind
	to      fault.End
	message *wire.Message
	cause   fault.Kind
}

func (e *Edge) post(p parcel) {
	if p.at.After(e.now) {
		e.delayed = slices.Insert(e.delayed, e.dueBy(p.at), p)
	} else {
		e.ready = append(e.ready, p)
	}
}

func (e *Edge) postCloses(closes []fault.Close[*Conn], cause fault.Kind) {
	for _, c := range closes {
		e.post(parcel{at: c.At, conn: c.Conn, kind: reset, to: c.End, cause: c.Conn.network.label(cause)})
	}
}

// dueBy counts the delayed parcels that are due by a time.
func (e *Edge) dueBy(at time.Time) int {
	return sort.Search(len(e.delayed), func(i int) bool { return e.delayed[i].at.After(at) })
}

// release delivers the delayed parcels that have fallen due.
func (e *Edge) release() {
	due := e.dueBy(e.now)
	e.ready = append(e.ready, e.delayed[:due]...)
	clear(e.delayed[:due])
	e.delayed = e.delayed[due:]
	e.deliverReady()
}

func (e *Edge) deliverReady() {
	for i := 0; i < len(e.ready); i++ { //nolint:intrange // a delivery may add to the queue
		e.deliver(e.ready[i])
	}
	clear(e.ready)
	e.ready = e.ready[:0]
}

func (e *Edge) deliver(p parcel) {
	switch c := p.conn; {
	case p.kind == dialing:
		c.dial()
	case p.kind == refused:
		c.closeClient()
		if n := c.network; !n.awaitsOnline {
			n.awaitsOnline = true
			e.post(parcel{at: n.link.UpAt(), network: n, kind: online})
		}
	case p.kind == online:
		e.announceOnline(p.network)
	case p.kind == waking:
		e.wake(p.network)
	case p.kind == carried:
		c.backlog--
		if c.network.link.Carries(c) {
			e.arrive(c, p.to, p.message)
		}
	case p.to == fault.Client:
		c.session.Severed(e.now, p.cause)
		c.closeClient()
	default:
		c.session.Closed(e.now)
	}
}

func (e *Edge) arrive(c *Conn, to fault.End, message *wire.Message) {
	switch {
	case message == nil:
		c.network.link.Forget(c)
		c.closeClient()
		c.session.Closed(e.now)
	case to == fault.Server:
		// A greeting that was in flight when the link fell silent opens a session that is silent from birth.
		silentUntil := e.now
		if c.session.Greeting() {
			silentUntil = c.network.link.SilentUntil(c)
		}
		e.Server.Receive(e.now, c.session, message)
		if c.network.disturbedUntil.Add(c.network.longestLag).After(e.now) { // the next message may come too late
			c.session.Silenced(e.now, silentUntil, c.network.disturbedBy)
		}
		if message.Type == wire.Ack {
			e.acknowledged(c, message.Serial)
		}
	case !c.clientGone:
		c.socket.Deliver(message)
	}
}
