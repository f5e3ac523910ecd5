package bot

import (
	"cmp"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// shortestTimeout keeps a server that names none from setting off a flood of pings.
const shortestTimeout = 100 * time.Millisecond

// Receive handles a message from the server.
func (c *Client) Receive(now time.Time, socket int, message *wire.Message) []Action {
	c.actions = c.actions[:0]
	if !c.uses(socket) {
		return nil
	}
	c.heardAt = now
	switch message.Type {
	case wire.Welcome:
		c.welcomed(now, message)
	case wire.Renew:
		c.send(c.keep(message))
	case wire.Frame:
		c.see(now, message.View)
	case wire.Refused, wire.Bye:
		if message.Reason == reconnect.AlreadyConnected {
			c.retry(now)
		} else {
			c.stop(cmp.Or(message.Reason, reconnect.ServerError))
		}
	}
	return c.actions
}

func (c *Client) welcomed(now time.Time, welcome *wire.Message) {
	c.phase, c.joinedAt, c.stallsAt = playing, now, time.Time{}
	c.timeout = max(welcome.Timeout.Duration(), shortestTimeout)
	c.grace = welcome.Grace.Duration()
	c.pingAt = now.Add(c.timeout / wire.PingsPerTimeout)
	if welcome.State != nil {
		c.state = *welcome.State
	}
	if !welcome.Resumed {
		c.seq, c.unacked = 0, nil
		c.send(c.keep(welcome))
		return
	}

	// The acknowledgement carries an input, so that any resume which finishes shows
	// whether the player has their game back.
	if c.applied(welcome.Seq); len(c.unacked) == 0 {
		c.number(arena.Input{})
	}
	ack := c.keep(welcome)
	ack.Seq, ack.Input, c.stallsAt = c.unacked[0].Seq, c.unacked[0].Input, now.Add(wire.StallAfter)
	c.send(ack)
	for _, input := range c.unacked[1:] {
		c.send(input)
	}
}

// see takes the player's state from a frame.
func (c *Client) see(now time.Time, view *arena.View) {
	if view == nil {
		return
	}
	// Looking afresh in each frame would make a match cost the square of its players.
	if c.place < 0 || c.place >= len(view.Players) || view.Players[c.place].ID != c.name {
		c.place = slices.IndexFunc(view.Players, func(a arena.Avatar) bool { return a.ID == c.name })
	}
	if c.place < 0 {
		return
	}
	me := &view.Players[c.place]
	c.state = me.State
	c.applied(me.Seq)
	c.noticeStall(now)
}

// keep stores a token without looking at its lifetime: the device's clock may
// be wrong, and only the server judges expiry.
func (c *Client) keep(carrier *wire.Message) (ack *wire.Message) {
	c.token = carrier.Token
	return &wire.Message{Type: wire.Ack, Serial: carrier.Serial}
}
