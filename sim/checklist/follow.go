package checklist

import (
	"context"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/tap"
)

// timeToRejoin allows for a person who must start the game again by hand.
const timeToRejoin = 2 * time.Minute

// Follow gives the player whom the subject's device is playing as. That is the
// same one, unless a check cost them their slot and the device joined afresh.
func (s Subject) Follow(ctx context.Context) (string, error) {
	last, err := s.Tap.Standing(s.Player)
	if err != nil || last.Playing {
		return s.Player, err
	}
	var player string
	rejoined := await(ctx, time.Now().Add(timeToRejoin), func() bool {
		all := s.Tap.Standings()
		i := slices.IndexFunc(all, func(other tap.Standing) bool {
			return other.Playing && (other.Player == last.Player || other.Address == last.Address && other.JoinedAt.After(last.HeardAt))
		})
		if i >= 0 {
			player = all[i].Player
		}
		return i >= 0
	})
	if !rejoined && ctx.Err() == nil {
		return "", reconnect.Errorf(reconnect.ErrConflict, "the device did not join the game again within 2 min")
	}
	return player, ctx.Err()
}
