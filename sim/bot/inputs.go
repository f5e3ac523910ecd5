package bot

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/wire"
)

const maxUnacked = 64

// Move sends an input. It does nothing while the client is away, or far ahead of the server.
func (c *Client) Move(move arena.Input) []Action {
	c.actions = c.actions[:0]
	if c.canMove() {
		c.send(c.number(move))
	}
	return c.actions
}

func (c *Client) canMove() bool { return c.phase == playing && len(c.unacked) < maxUnacked }

// number makes a move an input, and keeps it until the server has applied it.
func (c *Client) number(move arena.Input) *wire.Message {
	c.seq++
	c.moves++
	input := &wire.Message{Type: wire.Input, Seq: c.seq, Input: move}
	c.unacked = append(c.unacked, input)
	return input
}

// applied forgets the inputs that the server has carried out.
func (c *Client) applied(seq int) {
	c.seq = max(c.seq, seq)
	if len(c.unacked) > 0 && c.unacked[0].Seq <= seq {
		c.stallsAt = time.Time{}
	}
	c.unacked = slices.DeleteFunc(c.unacked, func(input *wire.Message) bool { return input.Seq <= seq })
}

// noticeStall tells the server, once, that nothing has come of any input since the resume.
func (c *Client) noticeStall(now time.Time) {
	if !c.stallsAt.IsZero() && !now.Before(c.stallsAt) {
		c.stallsAt = time.Time{}
		c.send(&wire.Message{Type: wire.Stalled})
	}
}
