package main

import (
	"context"
	"fmt"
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
		err = expectCount(server, "reports of a clean resume", len(c.clients))
	}
	_, bytes := c.take()
	count := float64(len(c.clients))
	return figures{idleMemory: growth / count, resumeCPU: micros(cpu) / count, resumeBytes: bytes / count}, err
}

func (c *crowd) drop(ctx context.Context) error {
	before, err := c.server.proc.FileDescriptorsLen()
	if err != nil {
		return err
	}
	c.reset()
	c.take()
	err = until(ctx, "the server had closed every socket", func() (bool, error) {
		open, err := c.server.proc.FileDescriptorsLen()
		return open <= before-len(c.clients), err
	})
	for i := 0; i < missedEvents && err == nil; i++ {
		err = c.publish(missedEventSize)
	}
	return err
}

// resume ends when every client has caught up, and every report is on disk.
func (c *crowd) resume(ctx context.Context) error {
	err := c.connect(ctx, c.clients, resumesInFlight)
	switch {
	case err != nil:
	case c.replays:
		err = c.await(ctx, missedEvents)
	case c.simulates:
		err = c.await(ctx, 1)
	}
	if err == nil && c.records {
		_, err = c.server.ask("flush")
	}
	return err
}

func expectCount(server *process, what string, want int) error {
	count, err := server.ask("count")
	if err == nil && count != want {
		return fmt.Errorf("the server has %d %s, not %d", count, what, want)
	}
	return err
}
