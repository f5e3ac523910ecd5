package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	roomSize = 10
	// eventMarker starts each published event. No protocol's own bytes include it.
	eventMarker = "<event>"
)

// game is a server that players join.
type game struct {
	greet greeting
	// simulates says that it makes its own traffic, a frame whenever a match
	// changes, and takes no published events.
	simulates bool
	replays   bool // a resume brings the events that were missed
	records   bool // it stores a report of each drop
}

// crowd is the clients of one run.
type crowd struct {
	game
	server  *process
	clients []*client
}

func (g game) newCrowd(server *process, size int) *crowd {
	marker := eventMarker
	if g.simulates {
		marker = `"view"`
	}
	c := &crowd{game: g, server: server}
	for number := range size / roomSize {
		r := &room{name: fmt.Sprint("r", number)}
		for range roomSize {
			c.clients = append(c.clients, &client{player: fmt.Sprint("p", len(c.clients)), room: r, marker: []byte(marker)})
		}
	}
	return c
}

// join fills one room after another, and returns once each client has had an
// event, without which Socket.IO cannot resume it.
func (c *crowd) join(ctx context.Context) error {
	for room := range slices.Chunk(c.clients, roomSize) {
		for _, clients := range [][]*client{room[:1], room[1:]} { // the first makes the room
			if err := c.connect(ctx, clients, roomSize); err != nil {
				return err
			}
		}
	}
	if err := c.publish(50); err != nil {
		return err
	}
	return c.await(ctx, 1)
}

func (c *crowd) connect(ctx context.Context, clients []*client, inFlight int) error {
	return each(clients, inFlight, func(client *client) error {
		err := c.greet(ctx, client, c.server.address)
		if err == nil {
			client.listen()
		}
		return err
	})
}

// publish sends each room an event: a JSON string of so many bytes.
func (c *crowd) publish(size int) (err error) {
	if !c.simulates {
		_, err = c.server.ask("publish", len(c.clients)/roomSize, `"`+eventMarker+strings.Repeat("x", size-len(eventMarker)-2)+`"`)
	}
	return err
}

// await returns once every client has had so many events since the last take.
func (c *crowd) await(ctx context.Context, events int) error {
	return until(ctx, fmt.Sprintf("every client had %d events", events), func() (bool, error) {
		return !slices.ContainsFunc(c.clients, func(client *client) bool { return client.events.Load() < int64(events) }), nil
	})
}

// take gives what the clients have received, and starts their counts again.
func (c *crowd) take() (events, bytes float64) {
	for _, client := range c.clients {
		events += float64(client.events.Swap(0))
		bytes += float64(client.bytes.Swap(0))
	}
	return events, bytes
}

func (c *crowd) reset() {
	for _, client := range c.clients {
		client.reset()
	}
}

// each visits the clients in order, so many at a time.
func each(clients []*client, inFlight int, visit func(*client) error) error {
	var group errgroup.Group
	group.SetLimit(inFlight)
	for _, c := range clients {
		group.Go(func() error { return visit(c) })
	}
	return group.Wait()
}
