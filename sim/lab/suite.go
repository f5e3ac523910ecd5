package lab

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/rejoin-console/rejoin/sim/scenario"
)

// RunAll runs scenarios on every core, and gives their results in order.
func RunAll(ctx context.Context, scenarios []scenario.Scenario) ([]scenario.Result, error) {
	results := make([]scenario.Result, len(scenarios))
	err := inParallel(ctx, len(scenarios), func(ctx context.Context, i int) (err error) {
		if results[i], err = scenario.Run(ctx, scenarios[i]); err != nil {
			return fmt.Errorf("%s: %w", scenarios[i].Name, err)
		}
		results[i].Events = nil // the reports have what matters, and a suite may be large
		return nil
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
