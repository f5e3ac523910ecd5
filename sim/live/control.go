package live

import (
	"slices"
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

// MatchID completes a running match's ID that lacks its suffix. It leaves any other as it is.
func (s *Server) MatchID(match string) string {
	s.lock()
	defer s.unlock()
	if m, err := s.edge.Server.Match(match); err == nil {
		return m.ID
	}
	return match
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
	return s.PlantFor(match, bugs, func() error { return nil })
}

// PlantFor plants bugs and runs what needs them. If that fails, the match gets its earlier bugs back.
func (s *Server) PlantFor(match string, bugs []session.Bug, run func() error) error {
	s.planting.Lock()
	defer s.planting.Unlock()
	earlier := s.Bugs(match)
	if err := s.plant(match, bugs); err != nil {
		return err
	}
	err := run()
	if err != nil {
		_ = s.plant(match, earlier) // it fails only if the match has ended
	}
	return err
}

func (s *Server) plant(match string, bugs []session.Bug) error {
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

// Progress says how far the fault with an ID has got with a player.
func (s *Server) Progress(player, id string) fault.Progress {
	s.lock()
	defer s.unlock()
	if r, i := s.findDeferred(player, id); i >= 0 {
		return fault.Progress{EndsAt: s.edge.Now().Add(r.next[i].For), MayDrop: true}
	}
	return s.edge.Progress(player, id)
}

// Cancel ends a running fault, as fault.Target describes.
func (s *Server) Cancel(player, id string) (ended []string) {
	s.lock()
	defer s.unlock()
	if r, i := s.findDeferred(player, id); i >= 0 {
		r.next = slices.Delete(r.next, i, i+1)
		return []string{id}
	}
	ended = s.edge.Cancel(player, id)
	if c := s.clients[player]; c != nil && len(ended) > 0 {
		go c.wake() // a suspended bot has set its timer for the fault's full length
	}
	return ended
}

// findDeferred gives a fault's place among those that wait for a bot's return, or -1.
func (s *Server) findDeferred(player, id string) (*resident, int) {
	r := s.deferred[player]
	if r == nil {
		return nil, -1
	}
	return r, slices.IndexFunc(r.next, func(f fault.Fault) bool { return f.ID == id })
}
