package checklist

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/tap"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// mostParallel is how many checks run at once by default: all the built-in ones, and a few cases.
const mostParallel = 16

// Suite runs checks on a studio's own programs.
type Suite struct {
	Terms  reconnect.Terms
	Tap    tap.Config // its Upstream may hold ${PORT}; its Grace is taken from Terms
	Listen string     // the tap's address; empty for any free loopback port

	Server  Program // zero if the studio runs it
	Ready   string  // what the server prints once it takes players; empty to go by its port
	Client  Program
	Witness bool

	// TakeEvents listens for a server's events, and gives the URL to send them to.
	// It is called for each server that is started or, with ExpectsEvents, once
	// for the studio's.
	TakeEvents    func(receive func([]reconnect.Event)) (url string, stop func(), err error)
	ExpectsEvents bool

	Settle   time.Duration // how long a client plays before a fault; zero for the protocol's own
	Patience time.Duration // zero for DefaultPatience
	Parallel int           // zero for all at once if each check has a server of its own, or else one

	// Show, if set, is given every line that a program prints.
	Show func(check, program, line string)

	running    sync.Map     // of *stage, to what it is doing
	active     atomic.Int64 // how many checks are running
	neverStart atomic.Bool
}

// Game is what the suite knows of its game.
func (s *Suite) Game() Game {
	datagrams := s.Tap.Transport() == protocol.OverUDP
	return Game{Terms: s.Terms, Datagrams: datagrams, RunsClient: true, RunsServer: !s.Server.IsZero()}
}

// Isolated reports whether checks can run side by side, each on a server of its own.
func (s *Suite) Isolated() bool {
	return !s.Server.IsZero() && strings.Contains(s.Tap.Upstream, "${PORT}") && s.Listen == "" && !s.ExpectsEvents
}

func (s *Suite) parallel(checks int) int {
	if s.Parallel == 0 && s.Isolated() {
		return max(1, min(checks, mostParallel))
	}
	return max(1, s.Parallel)
}

func (s *Suite) patience() time.Duration { return cmp.Or(s.Patience, DefaultPatience) }

// timeToStart allows for the programs of other checks, which start at the same time.
func (s *Suite) timeToStart() time.Duration {
	return s.patience() * time.Duration(min(3, 1+int(s.active.Load())/4))
}

// Open begins to take the events of a server that the studio runs, if it sends any.
func (s *Suite) Open() (stop func(), err error) {
	if !s.Server.IsZero() || !s.ExpectsEvents {
		return func() {}, nil
	}
	_, stop, err = s.TakeEvents(s.fromSharedServer)
	return stop, err
}

// Bench lets the suite reproduce and explore, with at most so many checks at once by default.
func (s *Suite) Bench(width int) Bench {
	run := func(ctx context.Context, checks []Check, decides func(Failure) bool) ([]Result, error) {
		return s.Run(ctx, checks, func(_ string, failure Failure) bool { return decides(failure) }, func(int, Result) {})
	}
	return Bench{Game: s.Game(), Run: run, Width: s.parallel(width)}
}

// Run gives the results in the order of the checks, and each to done as soon as
// it is known. A check is watched no longer once it has a failure that decides.
// Run returns only when every program that it started has stopped.
func (s *Suite) Run(ctx context.Context, checks []Check, decides func(check string, failure Failure) bool,
	done func(int, Result),
) ([]Result, error) {
	results := make([]Result, len(checks))
	var announcing sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.parallel(len(checks)))
	for i, check := range checks {
		group.Go(func() (err error) {
			if results[i], err = s.run(ctx, check, decides); err == nil {
				announcing.Lock()
				defer announcing.Unlock()
				done(i, results[i])
			}
			return err
		})
	}
	return results, group.Wait()
}

func (s *Suite) run(ctx context.Context, check Check, decides func(string, Failure) bool) (Result, error) {
	if ctx.Err() != nil || s.neverStart.Load() {
		return Result{Name: check.Name, Failures: []Failure{{Text: "Not run, because the game did not start."}}}, ctx.Err()
	}
	began := time.Now()
	for tries := 1; ; tries++ {
		result, stalled, err := s.try(ctx, check, decides)
		result.Took = time.Since(began)
		if err != nil || stalled < longestStall || result.Verdict() == Pass {
			return result, err
		}
		if tries == mostTries {
			return result.spoiled(stalled), nil
		}
	}
}

// try performs a check once, and says for how long at most the machine stalled meanwhile.
func (s *Suite) try(ctx context.Context, check Check, decides func(string, Failure) bool) (Result, time.Duration, error) {
	stage := newStage(s, check.Name)
	s.active.Add(1)
	defer s.active.Add(-1)
	defer stage.close()
	defer s.running.Delete(stage)
	r := &run{
		check: check, game: s.Game(), settle: s.Settle, patience: s.patience(),
		progress: func(doing string) { s.running.Store(stage, doing) },
		decides:  func(failure Failure) bool { return decides(check.Name, failure) },
	}
	result, err := stage.perform(ctx, check, r)
	if _, ok := errors.AsType[notStarted](err); ok {
		s.neverStart.CompareAndSwap(false, r.players == nil) // a restart that failed is that check's own
		result, err = Result{Name: check.Name, Failures: []Failure{{Text: err.Error()}}}, nil
	}
	stage.addOutputs(&result)
	return result, r.stalled, err
}

func (s *Suite) fromSharedServer(events []reconnect.Event) {
	for running := range s.running.Range {
		running.(*stage).roll.fromServer(events)
	}
}

// Progress says what each running check is doing, as in "cut: watching for 12 s more".
func (s *Suite) Progress() (lines []string) {
	for running, doing := range s.running.Range {
		lines = append(lines, running.(*stage).name+": "+doing.(string))
	}
	slices.Sort(lines)
	return lines
}
