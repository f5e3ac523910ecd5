// Package explore searches for reconnect bugs with random scenarios. Its checkers
// share no code with the server or the diagnosis that they check.
package explore

import (
	"context"
	"runtime"
	"sync"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/scenario"
	"github.com/rejoin-console/rejoin/sim/session"
)

// Options say how to search.
type Options struct {
	Runs int
	Seed uint64 // of the first run; each next run has the next
	Bugs []session.Bug
	// Progress, if set, is told how many runs have finished, one call at a time.
	Progress func(finished int)
}

// Failure is a run that broke a rule.
type Failure struct {
	Run      int    // counted from 1
	Seed     uint64 // replays it as the first run of a search
	Steps    int    // before shrinking
	Scenario scenario.Scenario
	Verdict  // of Scenario, which is the run shrunk
}

// Search tries random scenarios on every core. It gives the first that fails,
// shrunk, or nil. The same options give the same answer on any machine.
func Search(ctx context.Context, options Options) (*Failure, error) {
	if options.Runs < 1 {
		return nil, reconnect.Errorf(reconnect.ErrInvalid, "a search needs at least one run, not %d", options.Runs)
	}
	s := &search{Options: options, limit: options.Runs}
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() { s.work(ctx) })
	}
	workers.Wait()
	if s.err != nil || s.first == nil {
		return nil, s.err
	}
	return s.first, s.first.shrink(ctx)
}

// shrink makes the scenario as simple as it can be and still break the same rule.
func (f *Failure) shrink(ctx context.Context) (err error) {
	f.Scenario, err = Shrink(f.Scenario, func(candidate scenario.Scenario) (bool, error) {
		verdict, err := Check(ctx, candidate)
		if err != nil || verdict.Broken != f.Broken {
			return false, err
		}
		f.Verdict = verdict
		return true, nil
	})
	return err
}

type search struct {
	Options

	mu       sync.Mutex
	started  int
	finished int
	limit    int // runs after a failure are not started
	first    *Failure
	err      error
}

func (s *search) work(ctx context.Context) {
	for run, more := s.next(); more; run, more = s.next() {
		seed := s.Seed + uint64(run-1)
		script := Generate(seed, Space{})
		script.Bugs = s.Bugs
		verdict, err := Check(ctx, script)
		s.finish(Failure{Run: run, Seed: seed, Steps: len(script.Steps), Scenario: script, Verdict: verdict}, err)
	}
}

func (s *search) next() (run int, more bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.started++
	return s.started, s.started <= s.limit
}

func (s *search) finish(candidate Failure, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case err != nil:
		s.err, s.limit = err, 0
	case candidate.Broken != "" && candidate.Run <= s.limit:
		s.first, s.limit = &candidate, candidate.Run
	}
	s.finished++
	if s.Progress != nil {
		s.Progress(s.finished)
	}
}
