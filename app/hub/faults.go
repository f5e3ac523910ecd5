package hub

import (
	"context"
	"errors"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// stopOfRejoin is who cancelled a fault that was running when the console ended.
const stopOfRejoin = "a stop of Rejoin"

// Attach gives the source something that can drop its players; nil takes it away.
func (s *Source) Attach(target fault.Target) {
	s.noteCutShort("a stop of the tap")
	s.target.Store(&target)
}

// noteCutShort records the end of the faults that still run on a target which is going away, or has gone.
func (s *Source) noteCutShort(cause string) {
	ctx := context.Background()
	running, err := s.noteFinished(ctx)
	err = errors.Join(err, s.data.Activity.NoteCancelled(ctx, cause, running))
	s.logFailure(ctx, "cannot record which faults were cut short", err)
}

// noteFinished records which faults the target has run to their end, and gives the IDs of the rest by player.
func (s *Source) noteFinished(ctx context.Context) (running map[string][]string, err error) {
	target := s.Target()
	recorded, err := s.data.Activity.RunningFaults(ctx, s.Name)
	if err != nil || target == nil {
		return recorded, err
	}
	running, finished := map[string][]string{}, map[string][]string{}
	for player, ids := range recorded {
		for _, id := range ids {
			if target.Progress(player, id).EndsAt.IsZero() {
				finished[player] = append(finished[player], id)
			} else {
				running[player] = append(running[player], id)
			}
		}
	}
	return running, s.data.Activity.NoteFinished(ctx, finished)
}

// Target is what can drop the source's players, or nil.
func (s *Source) Target() fault.Target {
	if target := s.target.Load(); target != nil {
		return *target
	}
	return nil
}

// Inject starts a fault on one player, and names those it reached: a crash takes their whole match.
func (s *Source) Inject(ctx context.Context, player string, f fault.Fault) ([]string, error) {
	reached := []string{player}
	if f.Kind == fault.Crash {
		if view, err := s.Player(ctx, player); err == nil {
			reached = slices.Compact(slices.Sorted(slices.Values(append(reached, s.seated(view.Match)...))))
		}
	}
	return reached, s.inject(player, f)
}

func (s *Source) seated(match string) []string {
	return slices.Concat(
		s.Select(watch.Query{Match: match, Status: reconnect.Connected}).Players,
		s.Select(watch.Query{Match: match, Status: reconnect.Away}).Players,
	)
}

func (s *Source) inject(player string, f fault.Fault) error {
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
	for _, player := range s.seated(match) {
		// One player's crash is the whole match's.
		if f.Kind != fault.Crash || len(reached) == 0 {
			if failure = s.inject(player, f); errors.Is(failure, reconnect.ErrInvalid) {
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

// CancelFault ends a running fault on all whom it reached, and records who did so.
func (s *Source) CancelFault(ctx context.Context, id, author string) error {
	reached, err := s.data.Activity.Reached(ctx, s.Name, id)
	if err != nil {
		return err
	}
	ended := map[string][]string{}
	if target := s.Target(); target != nil {
		for _, r := range reached {
			if ids := target.Cancel(r.Player, id); len(ids) > 0 {
				ended[r.Player] = ids
			}
		}
	}
	if len(ended) == 0 {
		return reconnect.Errorf(reconnect.ErrConflict, "that fault has ended already")
	}
	return s.data.Activity.NoteCancelled(context.WithoutCancel(ctx), author, ended)
}
