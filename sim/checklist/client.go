package checklist

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/sim/process"
	"github.com/rejoin-console/rejoin/sim/tap"
)

// client is a client program that Rejoin started, with a tap to itself. So all
// that the tap sees and all that the program prints is about one player.
type client struct {
	role        string // "client", "witness", or a case's name for the player
	name, match string // as the program was told them
	terms       reconnect.Terms
	startedAt   time.Time

	inAt    time.Time // when its handshake was over
	tap     *tap.Tap
	process *process.Process
	output  *transcript

	mu      sync.Mutex
	events  []reconnect.Event // from the tap and the game alike
	words   said              // the game's own
	reports []reconnect.Report
	readAt  time.Time // when reports were made; zero if there has been news since
}

func (c *client) subject() Subject {
	return Subject{Tap: c.tap, Evidence: c, Player: c.name, client: c}
}

func (c *client) ending() *os.ProcessState { return c.process.Ending() }

// fromTap takes the tap's events.
func (c *client) fromTap(events ...reconnect.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, event := range events {
		event.Player, event.Match = c.name, c.match
		c.events, c.readAt = append(c.events, event), time.Time{}
	}
}

// note takes an event that the game gave, or that Rejoin saw of its processes.
func (c *client) note(event reconnect.Event) {
	// Of a game that prints playing at every frame, ten a second say as much.
	const often = 100 * time.Millisecond
	if event.At.IsZero() {
		event.At = time.Now().UTC()
	}
	event.Player, event.Match = c.name, c.match
	c.mu.Lock()
	defer c.mu.Unlock()
	if event.Step != reconnect.Playing {
		c.readAt = time.Time{}
	} else if n := len(c.events); n > 0 {
		last := &c.events[n-1]
		if last.Step == event.Step && last.By == event.By && last.Slot == event.Slot && event.At.Sub(last.At) < often {
			return
		}
	}
	c.events, c.words = append(c.events, event), c.words.with(event)
}

func (c *client) said() said {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.words)
}

// Reports makes the client the Evidence of its own player.
func (c *client) Reports(context.Context, string) ([]reconnect.Report, error) {
	const fresh = time.Second
	c.mu.Lock()
	defer c.mu.Unlock()
	if now := time.Now(); now.Sub(c.readAt) > fresh {
		c.reports, c.readAt = watch.Source{Name: "check", Terms: watch.Always(c.terms)}.Reports(arrange(c.events)), now
	}
	return c.reports, nil
}

// hear takes what one end of the game says of the player.
func (c *client) hear(event reconnect.Event, by reconnect.Witness) {
	event.Player, event.By = c.name, by
	// Once the server speaks of a player's sessions, the tap keeps its own guesses back.
	if event.Step != reconnect.Failed && event.Step != reconnect.Playing {
		event = c.tap.Align([]reconnect.Event{event})[0]
	}
	c.note(event)
}

// isNamedBy reports whether the tap knows the player by an event's name, token or address.
func (c *client) isNamedBy(event reconnect.Event) bool {
	// As a client's, and with no step, the question changes nothing in the tap.
	question := reconnect.Event{
		Player: event.Player, Token: event.Token, Attributes: event.Attributes, By: reconnect.ByClient,
	}
	return c.tap.Align([]reconnect.Event{question})[0].Player == c.name
}

// outsideSince is when the program was started or last lost its link, up to a time.
func (c *client) outsideSince(until time.Time) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.startedAt.After(until) {
		return time.Time{}
	}
	earlier := said(c.events).where(func(e *reconnect.Event) bool { return e.At.Before(until) })
	return later(c.startedAt, earlier.last(reconnect.Dropped, reconnect.Attempted, reconnect.Held).At)
}
