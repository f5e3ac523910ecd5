package checklist

import (
	"context"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/tap"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

const (
	// DefaultPatience is how long a program gets to start, and a client to come back.
	DefaultPatience = 30 * time.Second

	// longestTimeout is how long an end gets to notice a dead link. Socket.IO,
	// the slowest known, takes 45 s.
	longestTimeout = time.Minute
	// stallAfter is the silence in which a client that prints playing has stalled.
	stallAfter = 5 * time.Second

	pollInterval = 100 * time.Millisecond
)

// Evidence is where a tap's events end up.
type Evidence interface {
	// Reports gives a player's latest captures, oldest first.
	Reports(ctx context.Context, player string) ([]reconnect.Report, error)
}

// Subject is a player of a tap.
type Subject struct {
	Tap      *tap.Tap
	Evidence Evidence
	Player   string

	client *client // nil unless Rejoin started their program
}

func (s Subject) link() tap.Standing {
	standing, _ := s.Tap.Standing(s.Player) // a forgotten player is not playing
	return standing
}

// GameOf is what a tap knows of its game.
func GameOf(t *tap.Tap) Game {
	return Game{Terms: reconnect.Terms{Grace: t.Grace()}, Datagrams: t.Config().Transport() == protocol.OverUDP}
}

// Run puts one player of a running tap through a check, and leaves their network
// healthy. It stops watching at a failure that decides. An error means that there is no verdict.
func (c Check) Run(ctx context.Context, subject Subject, decides func(Failure) bool) (Result, error) {
	if len(c.Parts) != 1 {
		return Result{}, invalid("%s is for %d players, and there is one", c.Name, len(c.Parts))
	}
	r := &run{check: c, game: GameOf(subject.Tap), patience: DefaultPatience, decides: decides, progress: func(string) {}}
	return r.perform(ctx, []Subject{subject})
}

// await polls a condition until it is met, the deadline passes or ctx ends.
func await(ctx context.Context, deadline time.Time, met func() bool) bool {
	for ticks := time.Tick(pollInterval); !met(); <-ticks {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func sleepUntil(ctx context.Context, at time.Time) {
	select {
	case <-time.After(time.Until(at)):
	case <-ctx.Done():
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// spell gives a duration to the second, for a sentence.
func spell(d time.Duration) reconnect.Millis {
	if d > 10*time.Second {
		d = d.Round(time.Second)
	}
	return reconnect.MillisOf(d)
}
