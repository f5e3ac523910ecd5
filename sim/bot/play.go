package bot

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/wire"
)

const (
	quickestDecision = 400 * time.Millisecond
	slowestDecision  = 900 * time.Millisecond
	maxUnacked       = 64
)

// see takes the bot's state from a frame, and now and then makes a move.
func (b *Bot) see(now time.Time, view *arena.View) {
	if view == nil {
		return
	}
	// Looking afresh in each frame would make a match cost the square of its players.
	if b.place < 0 || b.place >= len(view.Players) || view.Players[b.place].ID != b.name {
		b.place = slices.IndexFunc(view.Players, func(a arena.Avatar) bool { return a.ID == b.name })
	}
	if b.place < 0 {
		return
	}
	me := &view.Players[b.place]
	b.state = me.State
	b.applied(me.Seq)
	b.noticeStall(now)
	if !now.Before(b.decideAt) && len(b.unacked) < maxUnacked {
		b.send(b.act(now, b.decide(view)))
	}
}

// act numbers a move, and keeps it until the server has applied it.
func (b *Bot) act(now time.Time, move arena.Input) *wire.Message {
	b.decideAt = now.Add(b.between(quickestDecision, slowestDecision))
	b.seq++
	input := &wire.Message{Type: wire.Input, Seq: b.seq, Input: move}
	b.unacked = append(b.unacked, input)
	return input
}

// decide shoots at someone, or heads for the nearest pickup.
func (b *Bot) decide(view *arena.View) arena.Input {
	if rival := view.Players[b.random.IntN(len(view.Players))]; rival.ID != b.name && b.random.IntN(2) == 0 {
		input := b.towards(rival.X, rival.Y)
		input.Shoot = true
		return input
	}
	x, y, nearest := arena.Width/2, arena.Height/2, arena.Width+arena.Height
	for _, pickup := range view.Pickups {
		if distance := abs(pickup.X-b.state.X) + abs(pickup.Y-b.state.Y); distance < nearest {
			x, y, nearest = pickup.X, pickup.Y, distance
		}
	}
	return b.towards(x, y)
}

// towards picks the nearest of the eight directions.
func (b *Bot) towards(x, y int) arena.Input {
	dx, dy := x-b.state.X, y-b.state.Y
	switch {
	case abs(dx) > 2*abs(dy):
		dy = 0
	case abs(dy) > 2*abs(dx):
		dx = 0
	}
	return arena.Input{DX: dx, DY: dy}
}

func abs(n int) int { return max(n, -n) }
