package taps

import (
	"context"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/tap"
)

const (
	timeToRejoin = 2 * time.Minute // allows for a person who must start the game again by hand
	followEvery  = 50 * time.Millisecond
)

// follow gives the player whom a run's device is playing as. That is the same one,
// unless a check cost them their slot. A whole office can share an IP address, so
// one who then joins from it is taken for the device only on a tester's word.
func (r *checklistRun) follow(ctx context.Context, running *tap.Tap, player string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeToRejoin,
		reconnect.Errorf(reconnect.ErrConflict, "nobody confirmed within 2 min that the device had joined the game again"))
	defer cancel()
	defer r.update(func() { r.state.Newcomers, r.confirmed = nil, "" })

	for ticks := time.Tick(followEvery); ; {
		last, err := running.Standing(player)
		mayBeAnother := last.Nameless && !r.joinedAt.IsZero() && last.JoinedAt.After(r.joinedAt)
		if err != nil || last.Playing && !mayBeAnother {
			r.joinedAt = last.JoinedAt
			return player, err
		}
		var newcomers []string
		for _, other := range running.Standings() {
			if isNew := other.Player == player || other.JoinedAt.After(last.HeardAt); isNew && other.Playing &&
				other.Address == last.Address {
				newcomers = append(newcomers, other.Player)
			}
		}
		var confirmed string
		r.update(func() { r.state.Newcomers, confirmed = newcomers, r.confirmed })
		if slices.Contains(newcomers, confirmed) {
			r.joinedAt = time.Now()
			return confirmed, nil
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
	}
}

// ContinueChecklist has a player's checklist go on with one of its Newcomers.
func (t *Taps) ContinueChecklist(source, player, as string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	run, err := t.checklist(source, player)
	if err != nil {
		return err
	}
	run.update(func() {
		if slices.Contains(run.state.Newcomers, as) {
			run.confirmed = as
		} else {
			err = reconnect.Errorf(reconnect.ErrConflict, "%.80q is not among the newcomers that the checklist waits on", as)
		}
	})
	return err
}
