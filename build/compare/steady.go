package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"
)

const (
	tickLength    = time.Second / 20
	warmUpTicks   = 10 // so that Node has compiled its hot code
	measuredTicks = 40

	// A server that simulates sends this much while all its players move.
	frameSize = 900
)

// steady sends each room 200 bytes at 20 Hz.
func (g game) steady(ctx context.Context, server *process, players int) (figures, error) {
	cpu, bytes, err := g.deliver(ctx, server, players, stream{eventSize: 200, walkers: 2, ticksPerTurn: 20})
	return figures{messageCPU: cpu, messageBytes: bytes}, err
}

// frames sends each room as much as a server that simulates does at its busiest.
func (g game) frames(ctx context.Context, server *process, players int) (figures, error) {
	cpu, bytes, err := g.deliver(ctx, server, players, stream{eventSize: frameSize, walkers: roomSize, ticksPerTurn: math.MaxInt})
	return figures{frameCPU: cpu, frameBytes: bytes}, err
}

// deliver gives the CPU microseconds and the bytes of one delivered message.
func (g game) deliver(ctx context.Context, server *process, players int, s stream) (cpu, bytes float64, err error) {
	c := g.newCrowd(server, players)
	defer c.reset()
	if err := c.join(ctx); err != nil {
		return 0, 0, err
	}
	s.crowd = c
	if err := s.run(ctx, warmUpTicks); err != nil {
		return 0, 0, err
	}
	spent, err := server.cpu(func() error { return s.run(ctx, measuredTicks) })
	events, bytes := c.take()
	return micros(spent) / events, bytes / events, err
}

type stream struct {
	*crowd
	eventSize             int
	walkers, ticksPerTurn int // in each match of a server that simulates
	ticks                 int // so far
}

// run returns once every client has had the events of so many ticks.
func (s *stream) run(ctx context.Context, ticks int) error {
	s.take()
	clock := time.Tick(tickLength)
	for range ticks {
		if err := s.tick(); err != nil {
			return err
		}
		s.ticks++
		<-clock
	}
	return s.await(ctx, ticks)
}

func (s *stream) tick() error {
	switch {
	case s.simulates && s.ticks%s.ticksPerTurn == 0:
		return s.walk(s.ticks / s.ticksPerTurn)
	case !s.simulates:
		return s.publish(s.eventSize)
	}
	return nil
}

// walk has the walkers turn round, so that every frame has news.
func (s *stream) walk(turn int) error {
	for room := range slices.Chunk(s.clients, roomSize) {
		for i, walker := range room[:s.walkers] { // in opposite directions, since a wall may stop one
			if err := walker.send(fmt.Sprintf(`{"type":"input","seq":%d,"dx":%d,"dy":%[2]d}`, turn+1, 1-(turn+i)%2*2)); err != nil {
				return err
			}
		}
	}
	return nil
}
