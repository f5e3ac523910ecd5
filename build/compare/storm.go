package main

import (
	"context"
	"errors"
)

const (
	missedEvents    = 20
	missedEventSize = 50
	resumesInFlight = 256
)

// storm fills a server, resets every socket, publishes to each room and resumes
// everyone. The CPU time is that of all three steps.
func (g game) storm(ctx context.Context, server *process, players int) (figures, error) {
	c := g.newCrowd(server, players)
	defer c.reset()
	growth, err := server.growth(func() error { return c.join(ctx) })
	if err != nil {
		return nil, err
	}
	cpu, err := server.cpu(func() error {
		if err := c.drop(ctx); err != nil {
			return err
		}
		return c.resume(ctx)
	})
	if err == nil && g.records {
		// The count is not part of the work, and its cost is left out.
		err = until(ctx, "every resume had its report on disk", func() (bool, error) {
			flushing, err := server.cpu(func() error { _, err := server.ask("flush"); return err })
			cpu += flushing
			stored, countErr := server.ask("count")
			return stored == len(c.clients), errors.Join(err, countErr)
		})
	}
	_, bytes := c.take()
	count := float64(len(c.clients))
	return figures{idleMemory: growth / count, resumeCPU: micros(cpu) / count, resumeBytes: bytes / count}, err
}

func (c *crowd) drop(ctx context.Context) error {
	before, err := c.server.sockets()
	if err != nil {
		return err
	}
	c.reset()
	c.take()
	err = until(ctx, "the server had closed every socket", func() (bool, error) {
		open, err := c.server.sockets()
		return open <= before-len(c.clients), err
	})
	for i := 0; i < missedEvents && err == nil; i++ {
		err = c.publish(missedEventSize)
	}
	return err
}

// resume ends when every client has caught up.
func (c *crowd) resume(ctx context.Context) error {
	err := c.connect(ctx, c.clients, resumesInFlight)
	switch {
	case err != nil:
	case c.replays:
		err = c.await(ctx, missedEvents)
	case c.simulates:
		err = c.await(ctx, 1)
	}
	return err
}
