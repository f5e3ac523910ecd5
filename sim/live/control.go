package live

import (
	"time"

	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/session"
)

// Match describes a running match.
type Match struct {
	ID      string
	Players []string // who has a slot, held or not
	Bugs    []session.Bug
	EndsAt  time.Time
}

// Matches lists the running matches, oldest first.
func (s *Server) Matches() []Match {
	s.lock()
	defer s.unlock()
	matches := []Match{}
	for _, m := range s.edge.Server.Matches() {
		matches = append(matches, Match{ID: m.ID, Players: m.Players(), Bugs: m.Bugs(), EndsAt: m.EndsAt})
	}
	return matches
}

// Arena draws a match, with its away players and ghosts.
func (s *Server) Arena(match string) (*arena.View, error) {
	s.lock()
	defer s.unlock()
	m, err := s.edge.Server.Match(match)
	if err != nil {
		return nil, err
	}
	return m.View(), nil
}

// Bugs lists what is planted in a match. One that has ended has none.
func (s *Server) Bugs(match string) []session.Bug {
	s.lock()
	defer s.unlock()
	if m, err := s.edge.Server.Match(match); err == nil {
		return m.Bugs()
	}
	return nil
}

// Plant makes these a match's only bugs. session.Mistakes describes them.
func (s *Server) Plant(match string, bugs []session.Bug) error {
	s.lock()
	defer s.unlock()
	m, err := s.edge.Server.Match(match)
	if err != nil {
		return err
	}
	return m.Plant(bugs)
}

// Faults lists the kinds that Inject takes.
func (s *Server) Faults() []fault.Kind { return fault.SimulatedKinds() }

// Inject starts a fault on a player. A crash takes their whole match.
func (s *Server) Inject(player string, f fault.Fault) error {
	if err := f.Validate(s.Faults()); err != nil {
		return err
	}
	s.lock()
	defer s.unlock()
	return s.inject(player, f.WithDefaults())
}
