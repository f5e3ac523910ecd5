// Package edge puts each player's faulty network in front of the simulated
// server. Faults act here, so they reach any client: a bot, a browser, another
// process. Like the server it is pure, and both the live and the virtual runner
// are thin shells around it.
package edge

import (
	"maps"
	"math/rand/v2"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/server"
	"github.com/rejoin-console/rejoin/sim/session"
)

const sweepEvery = time.Minute

// Edge is a server with its players' networks. It is not safe for concurrent
// use. Every call acts at the time of the last Advance, and has delivered all
// that is due when it returns.
type Edge struct {
	// Server is for matches and their bugs. Traffic and faults go through the Edge.
	Server *server.Server
	// Online, if set, is told when a player whose attempt failed has a network
	// again, as a device tells its apps. It must not reach back into the Edge.
	Online func(player string)
	// IsBot, if set, says which players are the simulation's own; with nil all are.
	// A second device plays on for a bot, and soon leaves anyone else's name.
	IsBot func(player string) bool

	now      time.Time
	random   *rand.Rand
	networks map[string]*network
	devices  []*Device
	ready    []parcel // due now, in order
	delayed  []parcel // by time, then in order
	sweepAt  time.Time
}

// network is one player's way to the server.
type network struct {
	player string
	link   fault.Link[*Conn]
	conns  int // that their clients still hold
	// injected says whether a tester caused the link's faults, or the player's
	// own surroundings did.
	injected bool
	// disturbedBy is the label of the fault that silences or slows the link for longest.
	disturbedBy    fault.Kind
	disturbedUntil time.Time
	longestLag     time.Duration // by which a message may outlast that fault
	throttledUntil time.Time
	awaitsOnline   bool             // an online notice is on its way
	sleeper        *session.Session // set while the client is suspended
	afterAck       *awaitedAck
}

// awaitedAck is a fault that waits for the client to acknowledge a token.
type awaitedAck struct {
	fault.Fault
	serial int
}

// New makes an edge and its server.
func New(now time.Time, config server.Config) *Edge {
	e := &Edge{
		now:      now,
		random:   rand.New(rand.NewPCG(config.Seed, 1)),
		networks: map[string]*network{},
		sweepAt:  now.Add(sweepEvery),
	}
	if observe := config.Observe; observe != nil {
		config.Observe = func(event reconnect.Event) {
			if n := e.networks[event.Player]; n != nil {
				n.link.History.Mark(&event)
			}
			observe(event)
		}
	}
	e.Server = server.New(now, config)
	return e
}

// Now is the time of the last Advance.
func (e *Edge) Now() time.Time { return e.now }

// Due is when something next happens by itself; zero if nothing will.
func (e *Edge) Due() time.Time {
	due := e.Server.NextTick()
	if len(e.delayed) > 0 {
		due = sooner(due, e.delayed[0].at)
	}
	for _, device := range e.devices {
		due = sooner(due, device.due)
	}
	return due
}

// Advance runs, each at its own time, everything that is due up to now. A time
// in the past does nothing.
func (e *Edge) Advance(now time.Time) {
	for due := e.Due(); !due.IsZero() && !due.After(now); due = e.Due() {
		e.moveTo(due)
		e.release()
		e.wakeDevices()
		if tick := e.Server.NextTick(); !tick.IsZero() && !tick.After(e.now) {
			e.Server.Tick()
			e.deliverReady()
		}
	}
	e.moveTo(now)
}

func (e *Edge) moveTo(now time.Time) {
	if now.After(e.now) {
		e.now = now
	}
	if e.now.After(e.sweepAt) {
		e.sweepAt = e.now.Add(sweepEvery)
		maps.DeleteFunc(e.networks, e.unused)
	}
}

func (e *Edge) unused(player string, n *network) bool {
	_, _, seated := e.Server.Seat(player)
	return !seated && n.conns == 0 && e.now.After(n.link.UpAt()) && n.link.History.Settled(e.now) && !e.HasDevice(player)
}

func (e *Edge) network(player string) *network {
	n := e.networks[player]
	if n == nil {
		n = &network{player: player}
		e.networks[player] = n
	}
	return n
}

// sooner treats the zero time as never.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
