package hub

import (
	"errors"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// Attach gives the source something that can drop its players; nil takes it away.
func (s *Source) Attach(target fault.Target) {
	s.target.Store(&target)
}

// Target is what can drop the source's players, or nil.
func (s *Source) Target() fault.Target {
	if target := s.target.Load(); target != nil {
		return *target
	}
	return nil
}

// Inject starts a fault on one player.
func (s *Source) Inject(player string, f fault.Fault) error {
	target := s.Target()
	if target == nil {
		return reconnect.Errorf(reconnect.ErrConflict, "Rejoin only listens to %s; set up a tap to drop its players", s.Name)
	}
	if err := f.Validate(target.Faults()); err != nil {
		return err
	}
	return target.Inject(player, f)
}

// InjectMatch starts a fault on the players of a match, and names those it reached.
func (s *Source) InjectMatch(match string, f fault.Fault) ([]string, error) {
	var reached []string
	var failure error
	for _, player := range slices.Concat(
		s.Select(watch.Query{Match: match, Status: reconnect.Connected}).Players,
		s.Select(watch.Query{Match: match, Status: reconnect.Away}).Players,
	) {
		// One player's crash is the whole match's.
		if f.Kind != fault.Crash || len(reached) == 0 {
			if failure = s.Inject(player, f); errors.Is(failure, reconnect.ErrInvalid) {
				return nil, failure
			}
		}
		if failure == nil {
			reached = append(reached, player)
		}
	}
	switch {
	case len(reached) > 0:
		return reached, nil
	case failure != nil:
		return nil, failure
	default:
		return nil, reconnect.Errorf(reconnect.ErrNotFound, "%s has no match %.80q with a player in it", s.Name, match)
	}
}
