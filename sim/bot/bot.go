package bot

import (
	"math/rand/v2"
	"time"

	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/wire"
)

const (
	quickestDecision = 400 * time.Millisecond
	slowestDecision  = 900 * time.Millisecond
)

// Bot is a Client that makes its own moves.
type Bot struct {
	Client
	dice     *rand.Rand
	decideAt time.Time
}

// New makes a bot that is due at once. It resumes with the token, or joins if
// that is empty.
func New(now time.Time, name, token string, seed uint64) *Bot {
	dice := rand.New(rand.NewPCG(seed, 0))
	b := &Bot{Client: newClient(now, name, token, uint32(seed), dice.Int64N), dice: dice}
	b.halfRate = true
	return b
}

// Receive handles a message from the server, and now and then answers a frame with a move.
func (b *Bot) Receive(now time.Time, socket int, message *wire.Message) []Action {
	moves := b.moves
	b.Client.Receive(now, socket, message)
	seesItself := message.View != nil && b.uses(socket) && b.place >= 0
	if seesItself && b.canMove() && !now.Before(b.decideAt) {
		b.send(b.number(b.decide(message.View)))
	}
	if b.moves > moves { // a resume makes one too
		b.decideAt = now.Add(b.between(quickestDecision, slowestDecision))
	}
	return b.actions
}

// decide shoots at someone, or heads for the nearest pickup.
func (b *Bot) decide(view *arena.View) arena.Input {
	if rival := view.Players[b.dice.IntN(len(view.Players))]; rival.ID != b.name && b.dice.IntN(2) == 0 {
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
