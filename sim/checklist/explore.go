package checklist

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/lab/explore"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

const (
	confirmations = 3
	longestShrink = 5 * time.Minute
)

// Search says how to explore a real game.
type Search struct {
	Seed    uint64        // of the first run; each next run has the next
	Runs    int           // at most
	For     time.Duration // after which no run begins
	Players int           // in each match
	Known   func(Failure) bool
	// Progress is told what the search is doing, from any goroutine.
	Progress func(string)
}

// Exploration is what a search found.
type Exploration struct {
	Runs     int                // that ended
	Promises reconnect.Promises // kept in some run, or else unproven
	Doubts   []string           // of the runs that were unproven, one each
	Found    *Found
}

// Found is a failure, shrunk.
type Found struct {
	Seed      uint64
	Steps     int // before shrinking
	Scenario  scenario.Scenario
	Failure   Failure
	Confirmed int // in how many of Reruns it failed the same way
	Reruns    int
}

var errFound = errors.New("found a failure")

// Explore runs random overlapping faults, shrinks the first failure that is not
// known, and runs it again. With an error it still gives what it had found.
func (b Bench) Explore(ctx context.Context, search Search) (e Exploration, err error) {
	if err := b.search(ctx, search, &e); !errors.Is(err, errFound) {
		return e, err
	}
	if err := b.shrink(ctx, e.Found, search.Progress); err != nil {
		return e, err
	}
	search.Progress("confirming " + string(e.Found.Failure.Finding))
	failures, err := b.rerun(ctx, e.Found, slices.Repeat([]scenario.Scenario{e.Found.Scenario}, confirmations))
	e.Found.Reruns = len(failures)
	e.Found.Confirmed = len(slices.DeleteFunc(failures, func(f *Failure) bool { return f == nil }))
	return e, err
}

func (b Bench) search(ctx context.Context, search Search, e *Exploration) error {
	players := []string{"ana", "ben", "cleo", "dev"}[:search.Players]
	space := explore.Space{Players: players, Terms: b.Game.Terms, Kinds: b.Game.Faults()}
	isNew := func(f Failure) bool { return !search.Known(f) }
	var mu sync.Mutex
	deadline := time.Now().Add(search.For)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(b.Width)
	for run := 0; run < search.Runs && ctx.Err() == nil && (run == 0 || time.Now().Before(deadline)); run++ {
		group.Go(func() error {
			if ctx.Err() != nil || run > 0 && time.Now().After(deadline) { // it waited for its turn
				return ctx.Err()
			}
			s := explore.Generate(search.Seed+uint64(run), space)
			s.Policy = b.Game.Terms
			results, err := b.Run(ctx, []Check{b.explored(s)}, isNew)
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			e.add(results[0])
			search.Progress(fmt.Sprintf("%d runs done", e.Runs))
			if i := slices.IndexFunc(results[0].Failures, isNew); i >= 0 && e.Found == nil {
				if err := results[0].notRun(); err != nil {
					return err
				}
				e.Found = &Found{Seed: s.Seed, Steps: len(s.Steps), Scenario: s, Failure: results[0].Failures[i]}
				return errFound
			}
			return nil
		})
	}
	return group.Wait()
}

func (e *Exploration) add(result Result) {
	if e.Runs++; len(result.Doubts) > 0 {
		e.Doubts = append(e.Doubts, result.Doubts[0])
	}
	for promise, standing := range result.Promises.All() {
		if standing == reconnect.Kept || standing == reconnect.Unproven && e.Promises.Of(promise) == "" {
			e.Promises.Set(promise, standing)
		}
	}
}

// explored is the check of a random scenario, whose faults may well be too short for a drop.
func (b Bench) explored(s scenario.Scenario) Check {
	check, _ := FromScenario(s, b.Game) // its faults are the game's own
	check.Name = fmt.Sprint("seed ", s.Seed)
	for i := range check.Parts {
		check.Parts[i].Rideable = true
	}
	return check
}

// shrink asks the model's shrinker for the simpler scenarios, and tries them side
// by side, since each takes real time.
func (b Bench) shrink(ctx context.Context, found *Found, progress func(string)) error {
	tried := map[string]bool{}
	for deadline := time.Now().Add(longestShrink); time.Now().Before(deadline); {
		var candidates []scenario.Scenario
		_, _ = explore.Shrink(found.Scenario, func(s scenario.Scenario) (bool, error) {
			if steps := fmt.Sprint(s.Schedule()); s.Policy == b.Game.Terms && !tried[steps] && len(candidates) < b.Width {
				if tried[steps] = true; steps != fmt.Sprint(found.Scenario.Schedule()) {
					candidates = append(candidates, s)
				}
			}
			return false, nil
		})
		if len(candidates) == 0 {
			break
		}
		progress(fmt.Sprintf("shrinking %s, now %d steps", found.Failure.Finding, len(found.Scenario.Steps)))
		failures, err := b.rerun(ctx, found, candidates)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(failures, func(f *Failure) bool { return f != nil }); i >= 0 {
			found.Scenario, found.Failure = candidates[i], *failures[i]
		}
	}
	return nil
}

// rerun gives, for each scenario, its failure by the finding that was found, or nil.
func (b Bench) rerun(ctx context.Context, found *Found, scenarios []scenario.Scenario) (failures []*Failure, err error) {
	var checks []Check
	for _, s := range scenarios {
		checks = append(checks, b.explored(s))
	}
	same := func(f Failure) bool { return f.Finding == found.Failure.Finding }
	results, err := b.Run(ctx, checks, same)
	if err != nil {
		return nil, err
	}
	failures = make([]*Failure, len(results))
	for i, result := range results {
		if at := slices.IndexFunc(result.Failures, same); at >= 0 {
			failures[i] = &result.Failures[at]
		}
	}
	return failures, nil
}

// Case is the failure as a case, which states what should happen.
func (f *Found) Case(game Game) scenario.Scenario {
	s := f.Scenario
	s.Name = fmt.Sprintf("No %s after %s", f.Failure.Finding, describe(s.Schedule()))
	s.Players = slices.DeleteFunc(slices.Clone(s.Players), func(player string) bool {
		return len(stepsOf(s, player)) == 0
	})
	return game.stating(s)
}
