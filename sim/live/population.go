package live

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// MaxBots is the largest population. Each bot takes two file descriptors.
const MaxBots = 10_000

const (
	arrivalSpacing = 2 * time.Millisecond
	rejoinAfter    = 2 * time.Second // and up to as much again
	// sparedFor is how long after a tester's fault a bot's own network behaves.
	// It outlasts the default grace period, whose timer a planted bug may leave running.
	sparedFor = 2 * time.Minute
)

// resident is what the server knows of a bot of its population.
type resident struct {
	suffering   bool // its latest fault came from its own network
	sparedUntil time.Time
	next        []fault.Fault // testers', deferred
}

// Populate runs bots until ctx ends. They play on this server through its
// address, drop now and then by themselves, and join again when they are turned
// away. Close the server first, unless their leaving should be observed.
func (s *Server) Populate(ctx context.Context, address Address, count int) error {
	if count < 0 || count > MaxBots {
		return reconnect.Errorf(reconnect.ErrInvalid, "the simulation runs from 0 to %d bots, not %d", MaxBots, count)
	}
	if _, _, err := address.resolve(wire.Caller{Player: "bot"}); err != nil {
		return err
	}
	var bots sync.WaitGroup
	networks := profiles()
	for n := 0; n < count && pause(ctx, arrivalSpacing); n++ {
		network := networks[n%len(networks)]
		caller, r := network.caller(n), &resident{}
		s.lock()
		s.residents[caller.Player] = r
		s.unlock()
		bots.Go(func() { s.keepPlaying(ctx, s.bot(address, caller)) })
		bots.Go(func() {
			uptime, outage := network.firstUptime(n), network.firstOutage(n)
			for pause(ctx, uptime) {
				s.suffer(caller.Player, r, outage)
				uptime, outage = network.uptime(), network.outage()
			}
		})
	}
	bots.Wait()
	return nil
}

func (s *Server) keepPlaying(ctx context.Context, b Bot) {
	for {
		if !s.playsElsewhere(b.Caller.Player) {
			_, _ = b.Run(ctx) // Populate has checked the address, and every reason leads here
		}
		if !pause(ctx, rejoinAfter+rand.N(rejoinAfter)) {
			return
		}
	}
}

// playsElsewhere reports whether another client has the player's slot. Joining
// then would start the two evicting each other.
func (s *Server) playsElsewhere(player string) bool {
	s.lock()
	defer s.unlock()
	return s.edge.HasDevice(player) || s.playing(player)
}

func (s *Server) playing(player string) bool {
	seat, _, seated := s.edge.Server.Seat(player)
	return seated && seat.Playing()
}

func (s *Server) suffer(player string, r *resident, f fault.Fault) {
	s.lock()
	defer s.unlock()
	if s.playing(player) && s.edge.Now().After(r.sparedUntil) {
		r.suffering = s.edge.Suffer(player, f) == nil
	}
}

// inject keeps a tester's fault apart from a bot's own drops, so that its report
// shows that fault alone. A drop under way is healed, and the fault follows it.
func (s *Server) inject(player string, f fault.Fault) error {
	r := s.residents[player]
	if r == nil {
		return s.edge.Inject(player, f)
	}
	r.sparedUntil = s.edge.Now().Add(f.For + sparedFor)
	if r.suffering && !s.playing(player) && f.Kind != fault.Crash {
		r.next, s.deferred[player] = append(r.next, f), r
		s.edge.Heal(player)
		return nil
	}
	r.suffering = false
	err := s.edge.Inject(player, f)
	if errors.Is(err, reconnect.ErrNotFound) {
		return reconnect.Errorf(reconnect.ErrConflict, "%q is out of the match, and joins again once its network is back", player)
	}
	return err
}

func (s *Server) injectDeferred() {
	if len(s.deferred) == 0 {
		return
	}
	for player, r := range s.deferred {
		if s.playing(player) {
			delete(s.deferred, player)
			for _, f := range r.next {
				_ = s.inject(player, f) // one that an earlier one has made impossible causes no drop
			}
			r.next = nil
		}
	}
}

// pause is false if ctx ends first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
