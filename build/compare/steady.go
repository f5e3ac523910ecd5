package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	steadyEventSize = 200
	steadyInterval  = time.Second / 20
	warmUpEvents    = 10 // so that Node has compiled its hot code
	steadyEvents    = 40
	ticksPerFrame   = 2 // a server that simulates sends ten frames a second
	ticksPerTurn    = 20
)

// steady has each room get a stream of events.
func (g game) steady(ctx context.Context, server *process, players int) (figures, error) {
	c := g.newCrowd(server, players)
	defer c.reset()
	if err := c.join(ctx); err != nil {
		return nil, err
	}
	s := stream{crowd: c}
	if err := s.run(ctx, warmUpEvents); err != nil {
		return nil, err
	}
	cpu, err := server.cpu(func() error { return s.run(ctx, steadyEvents) })
	events, bytes := c.take()
	return figures{messageCPU: micros(cpu) / events, messageBytes: bytes / events}, err
}

type stream struct {
	*crowd
	ticks int
}

// run returns once every client has had the events of so many ticks.
func (s *stream) run(ctx context.Context, ticks int) error {
	s.take()
	clock := time.Tick(steadyInterval)
	for range ticks {
		if err := s.tick(); err != nil {
			return err
		}
		<-clock
	}
	if s.simulates {
		return s.await(ctx, ticks/ticksPerFrame)
	}
	return s.await(ctx, ticks)
}

// tick publishes an event. On a server that simulates, it has two players of each
// match walk to and fro, so that every frame has news.
func (s *stream) tick() error {
	defer func() { s.ticks++ }()
	if !s.simulates || s.ticks%ticksPerTurn != 0 {
		return s.publish(steadyEventSize)
	}
	turn := s.ticks / ticksPerTurn
	for room := range slices.Chunk(s.clients, roomSize) {
		for i, walker := range room[:2] { // in opposite directions, since a wall may stop one
			if err := walker.send(fmt.Sprintf(`{"type":"input","seq":%d,"dx":%d}`, turn+1, 1-(turn+i)%2*2)); err != nil {
				return err
			}
		}
	}
	return nil
}
