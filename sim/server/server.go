// Package server is the simulated match server: it seats players in matches,
// runs their arenas and hands each message to the session rules. It does no I/O
// and keeps no clock, so real sockets and a virtual clock drive the same code.
package server

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/session"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// Defaults of a Config.
const (
	DefaultMatchSize   = 6
	DefaultMatchLength = 10 * time.Minute
)

// Config sets a server up.
type Config struct {
	// Key signs tokens. Seed decides everything random.
	Key  []byte
	Seed uint64
	// Policy is asked at each join, drop and token, so a change needs no restart.
	Policy func() reconnect.Policy
	// Observe receives every event. With nil, none is made.
	Observe func(reconnect.Event)
	// MatchSize is how many players a match is filled with; zero for the default.
	MatchSize int
	// MatchLength is how long such a match lasts; zero for the default.
	MatchLength time.Duration
	// MatchSuffix ends each match's ID, to tell it from the same number in another run.
	MatchSuffix string
}

// Server is not safe for concurrent use. Time must never run backwards.
type Server struct {
	*session.Host
	config   Config
	random   *rand.Rand
	nextTick time.Time

	running  []*Match          // oldest first
	finished []*Match          // kept a while, to refuse late resumes with the right reason
	byNumber map[int]*Match    // both of those
	byPlayer map[string]*Match // where each player last joined, until that match finishes
	started  int
}

// New makes a server with no matches.
func New(now time.Time, config Config) *Server {
	config.MatchSize = cmp.Or(config.MatchSize, DefaultMatchSize)
	config.MatchLength = cmp.Or(config.MatchLength, DefaultMatchLength)
	return &Server{
		Host:     session.NewHost(now, config.Key, config.Policy, config.Observe),
		config:   config,
		random:   rand.New(rand.NewPCG(config.Seed, 0)),
		nextTick: now.Add(arena.TickLength),
		byNumber: map[int]*Match{},
		byPlayer: map[string]*Match{},
	}
}

// Receive handles a message from a session's client.
func (s *Server) Receive(now time.Time, from *session.Session, message *wire.Message) {
	if !from.Greeting() {
		from.Receive(now, message)
		return
	}
	from.Greet(message)
	switch message.Type {
	case wire.Join:
		s.join(now, from)
	case wire.Resume:
		s.resume(now, from, message.Token)
	default:
		from.Hangup()
	}
}

func (s *Server) join(now time.Time, from *session.Session) {
	m := s.matchFor(now, from.Caller)
	if m == nil || m.down(now) {
		from.Hangup()
		return
	}
	if last := s.byPlayer[from.Player]; last != nil {
		last.table.Release(now, from.Player, reconnect.Replaced)
	}
	s.byPlayer[from.Player] = m
	m.entrants = append(m.entrants, from.Player)
	m.table.Join(now, from)
}

func (s *Server) resume(now time.Time, from *session.Session, token string) {
	attempt := from.Attempt(token)
	if attempt.BeforeRestart() {
		attempt.Resolve(now, nil)
		return
	}
	m := s.byPlayer[from.Player]
	if number, genuine := attempt.Match(); genuine {
		m = s.byNumber[number]
		from.Match = s.matchID(number)
	}
	switch {
	case m == nil:
		attempt.Resolve(now, nil)
	case m.down(now), m.table.Overtaken(from):
		from.Hangup()
	default:
		attempt.Resolve(now, m.table)
	}
}

// NextTick is when Tick is due. It is zero while there is nothing to run.
func (s *Server) NextTick() time.Time {
	if len(s.running) == 0 {
		return time.Time{}
	}
	return s.nextTick
}

// Tick runs the tick that is due at NextTick.
func (s *Server) Tick() {
	now := s.nextTick
	s.nextTick = now.Add(arena.TickLength)
	s.running = slices.DeleteFunc(s.running, func(m *Match) bool {
		if m.isOver(now) {
			s.finish(now, m)
			return true
		}
		m.tick(now)
		return false
	})
}
