package live

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/scenario"
	"github.com/rejoin-console/rejoin/sim/server"
	"github.com/rejoin-console/rejoin/sim/wire"
)

const (
	maxPerformances = 8
	castTimeout     = 30 * time.Second
)

// Performance is a scenario being played in a match of its own.
type Performance struct {
	Match string
	// Players maps each of the scenario's names to the one it plays under, which
	// no other match has.
	Players  map[string]string
	Duration time.Duration
	// Done is closed once the match has ended and its bots are gone.
	Done <-chan struct{}
}

// Play starts a scenario over real sockets, in real time, and returns at once.
// It goes on for the duration, which a run on the virtual clock gives, or until
// ctx ends. The server's policy applies, not the scenario's; each bot has the
// attributes, for an override to select.
func (s *Server) Play(ctx context.Context, address Address, script scenario.Scenario, duration time.Duration, attributes reconnect.Attributes) (Performance, error) {
	if _, _, err := address.resolve(wire.Caller{Player: "bot"}); err != nil {
		return Performance{}, err
	}
	match, err := s.reserve(script)
	if err != nil {
		return Performance{}, err
	}
	done := make(chan struct{})
	p := Performance{Match: match.ID, Players: map[string]string{}, Duration: duration, Done: done}
	ctx, dismiss := context.WithCancel(ctx)
	var bots sync.WaitGroup
	for i, player := range script.Cast() {
		p.Players[player] = stageName(player, i, match.ID)
		b := s.bot(address, wire.Caller{
			Player: p.Players[player], Match: match.ID, Attributes: attributes,
		})
		bots.Go(func() { _, _ = b.Run(ctx) }) // the events tell how it went
	}
	go func() {
		defer close(done)
		s.perform(ctx, p, script, match)
		s.lock()
		match.End(s.edge.Now())
		s.performances--
		s.unlock()
		pause(ctx, 2*arena.TickLength)
		dismiss()
		bots.Wait()
	}()
	return p, nil
}

func stageName(player string, index int, match string) string {
	if name := player + "@" + match; wire.IsName(name) {
		return name
	}
	return "player-" + strconv.Itoa(index+1) + "@" + match
}

func (s *Server) reserve(script scenario.Scenario) (*server.Match, error) {
	s.lock()
	defer s.unlock()
	if s.performances == maxPerformances {
		return nil, reconnect.Errorf(reconnect.ErrConflict, "%d scenarios are playing already; wait for one to end", maxPerformances)
	}
	match, err := s.edge.Server.Reserve(s.edge.Now(), script.Length())
	if err != nil {
		return nil, err
	}
	s.performances++
	return match, script.Prepare(match)
}

func (s *Server) perform(ctx context.Context, p Performance, script scenario.Scenario, match *server.Match) {
	for giveUpAt := now().Add(castTimeout); s.size(match) < len(p.Players); {
		if !pause(ctx, time.Millisecond) || now().After(giveUpAt) {
			return
		}
	}
	start := now()
	for _, step := range script.Schedule() {
		if !pause(ctx, time.Until(start.Add(step.At))) {
			return
		}
		step.Player = p.Players[step.Player]
		s.lock()
		_ = step.Perform(match.Players(), s.edge.Inject) // as on the virtual clock, one that finds no one is skipped
		s.unlock()
	}
	pause(ctx, time.Until(start.Add(p.Duration)))
}

func (s *Server) size(match *server.Match) int {
	s.lock()
	defer s.unlock()
	return len(match.Players())
}
