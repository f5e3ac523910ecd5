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
func (b *Bot) Receive(now time.Time, socket int, message *wire.Message) []Action {
	b.actions = b.actions[:0]
	if !b.uses(socket) {
		return nil
	}
	b.heardAt = now
	switch message.Type {
	case wire.Welcome:
		b.welcomed(now, message)
	case wire.Renew:
		b.send(b.keep(message))
	case wire.Frame:
		b.see(now, message.View)
	case wire.Refused, wire.Bye:
		if message.Reason == reconnect.AlreadyConnected {
			b.retry(now)
		} else {
			b.stop(cmp.Or(message.Reason, reconnect.ServerError))
		}
	}
	return b.actions
}

func (b *Bot) welcomed(now time.Time, welcome *wire.Message) {
	b.phase, b.joinedAt, b.stallsAt = playing, now, time.Time{}
	b.timeout = max(welcome.Timeout.Duration(), shortestTimeout)
	b.pingAt = now.Add(b.timeout / wire.PingsPerTimeout)
	if welcome.State != nil {
		b.state = *welcome.State
	}
	if !welcome.Resumed {
		b.seq, b.unacked = 0, nil
		b.send(b.keep(welcome))
		return
	}

	// The acknowledgement carries an input, so that any resume which finishes shows
	// whether the player has their game back.
	if b.applied(welcome.Seq); len(b.unacked) == 0 {
		b.act(now, arena.Input{})
	}
	ack := b.keep(welcome)
	ack.Seq, ack.Input, b.stallsAt = b.unacked[0].Seq, b.unacked[0].Input, now.Add(wire.StallAfter)
	b.send(ack)
	for _, input := range b.unacked[1:] {
		b.send(input)
	}
}

// noticeStall tells the server, once, that nothing has come of any input since the resume.
func (b *Bot) noticeStall(now time.Time) {
	if !b.stallsAt.IsZero() && !now.Before(b.stallsAt) {
		b.stallsAt = time.Time{}
		b.send(&wire.Message{Type: wire.Stalled})
	}
}

// keep stores a token without looking at its lifetime: the device's clock may
// be wrong, and only the server judges expiry.
func (b *Bot) keep(carrier *wire.Message) (ack *wire.Message) {
	b.token = carrier.Token
	return &wire.Message{Type: wire.Ack, Serial: carrier.Serial}
}

// applied forgets the inputs that the server has carried out.
func (b *Bot) applied(seq int) {
	b.seq = max(b.seq, seq)
	if len(b.unacked) > 0 && b.unacked[0].Seq <= seq {
		b.stallsAt = time.Time{}
	}
	b.unacked = slices.DeleteFunc(b.unacked, func(input *wire.Message) bool { return input.Seq <= seq })
}
