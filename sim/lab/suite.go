package lab

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

// RunAll runs scenarios on every core, and gives their results in order. One
// that cannot be run fails, and costs the others nothing.
func RunAll(ctx context.Context, scenarios []scenario.Scenario) ([]scenario.Result, error) {
	results := make([]scenario.Result, len(scenarios))
	err := inParallel(ctx, len(scenarios), func(ctx context.Context, i int) (err error) {
		if results[i], err = scenario.Run(ctx, scenarios[i]); err != nil {
			results[i] = scenario.Result{Failures: []string{err.Error()}, Reports: []reconnect.Report{}}
		}
		results[i].Events = nil // the reports have what matters, and a suite may be large
		return ctx.Err()
	})
	return results, err
}

func inParallel(ctx context.Context, count int, job func(ctx context.Context, i int) error) error {
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		jobs.Go(func() error { return job(ctx, i) })
	}
	return jobs.Wait()
}
