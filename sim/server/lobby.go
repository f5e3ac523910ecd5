package server

import (
	"strconv"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/session"
	"github.com/rejoin-console/rejoin/sim/wire"
)

const (
	// LargestMatch bounds a match that players ask for by name.
	LargestMatch = 500

	maxRunning  = 5000
	maxFinished = 1000
	maxJoins    = 10_000 // in the life of a match
)

func (s *Server) matchID(number int) string {
	return "m-" + strconv.Itoa(number) + s.config.MatchSuffix
}

// Matches lists the running matches, oldest first. The caller must not change
// the slice.
func (s *Server) Matches() []*Match { return s.running }

// Match finds a running match. The ID may leave out the suffix.
func (s *Server) Match(id string) (*Match, error) {
	for _, m := range s.running {
		if m.ID == id || m.ID == id+s.config.MatchSuffix {
			return m, nil
		}
	}
	return nil, reconnect.Errorf(reconnect.ErrNotFound, "no match %q is running", id)
}

// Seat finds a player's slot, held or not, and its match.
func (s *Server) Seat(player string) (seat session.Seat, m *Match, found bool) {
	if m = s.byPlayer[player]; m != nil {
		seat, found = m.table.Seat(player)
	}
	return seat, m, found
}

// Reserve starts a match that only those who ask for it by name will join. It
// runs its full length, even when empty.
func (s *Server) Reserve(now time.Time, length time.Duration) (*Match, error) {
	if len(s.running) >= maxRunning {
		return nil, reconnect.Errorf(reconnect.ErrNoRoom, "the server already runs %d matches", maxRunning)
	}
	if len(s.running) == 0 {
		s.nextTick = now.Add(arena.TickLength)
	}
	s.started++
	m := &Match{
		ID: s.matchID(s.started), EndsAt: now.Add(length),
		server: s, number: s.started, reserved: true, busyAt: now,
	}
	m.boot()
	s.running, s.byNumber[m.number] = append(s.running, m), m
	return m, nil
}

// matchFor prefers the match that the caller names, then the one they were last
// in, then the oldest with room, then a new one. It is nil on a full server.
func (s *Server) matchFor(now time.Time, caller wire.Caller) *Match {
	if caller.Match != "" {
		if m, err := s.Match(caller.Match); err == nil && m.hasRoom(caller.Player, LargestMatch) {
			return m
		}
	}
	fits := func(m *Match) bool {
		return m != nil && !m.reserved && !m.down(now) && m.hasRoom(caller.Player, s.config.MatchSize)
	}
	if last := s.byPlayer[caller.Player]; fits(last) {
		return last
	}
	for _, m := range s.running {
		if fits(m) {
			return m
		}
	}
	m, err := s.Reserve(now, s.config.MatchLength)
	if err != nil {
		return nil
	}
	m.reserved = false
	return m
}

func (s *Server) finish(now time.Time, m *Match) {
	m.table.End(now)
	for _, player := range m.entrants {
		if s.byPlayer[player] == m {
			delete(s.byPlayer, player)
		}
	}
	m.entrants = nil
	if len(s.finished) == maxFinished {
		delete(s.byNumber, s.finished[0].number)
		s.finished = s.finished[1:]
	}
	s.finished = append(s.finished, m)
}
