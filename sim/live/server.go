// Package live runs the simulated server and its bots on real WebSockets and the
// real clock.
package live

import (
	"cmp"
	"crypto/rand"
	mathrand "math/rand/v2"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/edge"
	"github.com/rejoin-console/rejoin/sim/server"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// Config sets a Server up. Policy and Observe run under the server's lock, so
// they must be quick and must not call it.
type Config struct {
	// Key signs tokens; empty for a random one. A server that restarts with the
	// same key can tell its old tokens from forged ones.
	Key string
	// Policy is asked at each join, drop and token. Nil means the default policy.
	Policy func() reconnect.Policy
	// Observe receives every event, in order, and may keep the slice. With nil,
	// no event is made.
	Observe func(events ...reconnect.Event)
	// MatchSize and MatchLength are zero for the defaults of server.Config.
	MatchSize   int
	MatchLength time.Duration
	// MatchSuffix is that of server.Config.
	MatchSuffix string
}

// Server is the simulated match server: an http.Handler and a fault.Target. It
// is safe for concurrent use.
type Server struct {
	observe       func(events ...reconnect.Event)
	upgrader      websocket.Upgrader
	open          sync.WaitGroup // counts the sockets
	arrivals      chan arrival
	stopReceiving func()
	outbox        outbox
	planting      sync.Mutex // held while bugs are planted that may be taken back; take it before mu

	mu           sync.Mutex
	edge         *edge.Edge
	timer        *time.Timer
	timerDue     time.Time
	events       []reconnect.Event
	sockets      map[*socket]struct{}
	clients      map[string]*client // its own bots, by player
	residents    map[string]*resident
	deferred     map[string]*resident // those with a fault that waits for their return
	performances int
	closed       bool
	encoder      wire.Encoder
}

// New starts a server with no players. Close stops it.
func New(config Config) *Server {
	s := &Server{
		observe:   config.Observe,
		upgrader:  newUpgrader(),
		arrivals:  make(chan arrival, maxArrivals),
		sockets:   map[*socket]struct{}{},
		clients:   map[string]*client{},
		residents: map[string]*resident{},
		deferred:  map[string]*resident{},
	}
	pure := server.Config{
		Key: []byte(cmp.Or(config.Key, rand.Text())), Seed: mathrand.Uint64(),
		Policy: config.Policy, MatchSize: config.MatchSize, MatchLength: config.MatchLength,
		MatchSuffix: config.MatchSuffix,
	}
	if config.Policy == nil {
		pure.Policy = reconnect.DefaultPolicy
	}
	if config.Observe != nil {
		pure.Observe = func(event reconnect.Event) { s.events = append(s.events, event) }
	}
	s.edge = edge.New(now(), pure)
	s.edge.Online, s.edge.IsBot = s.online, s.isBot
	s.timer = time.AfterFunc(time.Hour, s.wake)
	s.stopReceiving = sync.OnceFunc(func() { close(s.arrivals) })
	go s.receive()
	return s
}

// Close drops every connection. No event follows: a shutdown is not a drop.
func (s *Server) Close() {
	s.mu.Lock()
	s.closed = true
	s.timer.Stop()
	for socket := range s.sockets {
		socket.ws.Close()
	}
	s.mu.Unlock()
	s.open.Wait()
	s.stopReceiving()
}

// lock takes the lock, and brings the edge up to the present.
func (s *Server) lock() {
	s.mu.Lock()
	if !s.closed {
		s.edge.Advance(now())
		s.injectDeferred()
	}
}

// unlock hands over what happened, and sets the server's one timer.
func (s *Server) unlock() {
	defer s.outbox.flush()
	defer s.mu.Unlock()
	events := s.events
	s.events = nil
	if s.closed {
		return
	}
	if len(events) > 0 {
		s.observe(events...)
	}
	if due := s.edge.Due(); !due.IsZero() && !due.Equal(s.timerDue) {
		s.timerDue = due
		s.timer.Reset(time.Until(due))
	}
}

func (s *Server) wake() {
	s.lock()
	defer s.unlock()
	s.timerDue = time.Time{}
}

func now() time.Time { return time.Now().UTC() }
