package scenario

import (
	"context"
	"reflect"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/sim/arena"
)

const (
	finestInterval = 100 * time.Millisecond
	maxFrames      = 900
	maxAvatars     = 8000 // over all frames, so a crowded match gets fewer
)

// Frame is one moment of a run.
type Frame struct {
	At      reconnect.Millis   `json:"at_ms" doc:"Since the start of the run."`
	Arena   *arena.View        `json:"arena"`
	Players []reconnect.Player `json:"players,omitempty" doc:"Left out while they are as in the frame before."`
}

// Record runs a scenario, and also gives evenly spaced frames from its start to
// its end, for a scrubber.
func Record(ctx context.Context, s Scenario) (Result, []Frame, error) {
	// Only a first run can tell how far apart the frames must be.
	result, err := Run(ctx, s)
	if err != nil {
		return Result{}, nil, err
	}
	sim, err := Start(s)
	if err != nil {
		return Result{}, nil, err
	}
	count := time.Duration(min(maxFrames, maxAvatars/len(s.Cast())))
	interval := (result.Duration/count + finestInterval).Truncate(finestInterval)

	var frames []Frame
	var shown []reconnect.Player
	stream, observed := watch.NewStream(s.source()), 0
	for at := time.Duration(0); at < result.Duration+interval && ctx.Err() == nil; at += interval {
		sim.Advance(min(at, result.Duration))
		stream.Add(sim.events[observed:]...)
		observed = len(sim.events)
		stream.Advance(sim.Edge.Now())

		frame := Frame{At: reconnect.MillisOf(sim.Elapsed()), Arena: sim.Match.View()}
		if players := watched(stream, s.Cast(), sim.Edge.Now()); !reflect.DeepEqual(players, shown) {
			frame.Players, shown = players, players
		}
		frames = append(frames, frame)
	}
	return result, frames, ctx.Err()
}

func watched(stream *watch.Stream, cast []string, now time.Time) []reconnect.Player {
	var players []reconnect.Player
	for _, id := range cast {
		if player, known := stream.View(id, now); known {
			players = append(players, player)
		}
	}
	return players
}
