package taps

import (
	"context"

	"github.com/rejoin-console/rejoin/sim/checklist"
)

// runsOnADevice is few, since each run takes a minute of a tester's time.
const runsOnADevice = 3

// Reproduce starts a checklist that stages a report's drop on a connected player.
// It gains a line for each staging that is tried.
func (t *Taps) Reproduce(ctx context.Context, source, player, id string) (Checklist, error) {
	report, err := t.data.Inbox.Report(ctx, id)
	if err != nil {
		return Checklist{}, err
	}
	return t.start(source, player, func(run *checklistRun, game checklist.Game) (job, error) {
		run.state.Report = id
		bench := checklist.Bench{Game: game, Width: 1, Run: run.performMore}
		return func(ctx context.Context) error {
			found, err := bench.Reproduce(ctx, report, runsOnADevice)
			if err == nil {
				run.update(func() { run.state.Reproduction = &found })
			}
			return err
		}, nil
	})
}

func (r *checklistRun) performMore(ctx context.Context, checks []checklist.Check, decides func(checklist.Failure) bool,
) (results []checklist.Result, err error) {
	var first int
	r.update(func() {
		first = len(r.state.Checks)
		for _, check := range checks {
			r.state.Checks = append(r.state.Checks, Check{Name: check.Name, State: "pending"})
		}
	})
	for i, check := range checks {
		result, err := r.perform(ctx, first+i, check, decides)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}
