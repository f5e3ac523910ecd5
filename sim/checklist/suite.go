package checklist

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/tap"
)

// Suite runs checks on a client program. Each check gets a tap and a launch of
// its own, so that a failure in one cannot spoil the next.
type Suite struct {
	Server Server
	Tap    tap.Config // its Protocol and Grace are taken from Server
	Listen string     // the taps' address; empty for any free loopback port

	Command []string  // the client, which finds its tap in REJOIN_URL
	Output  io.Writer // for what the client prints; may be nil

	Settle, Patience time.Duration // as in Subject
	Parallel         int           // how many checks run at once; zero means one

	running        sync.Map // of *bench
	neverConnected atomic.Bool
}

// bench is the tap of one check, and its record.
type bench struct {
	tap      *tap.Tap
	recorder *recorder

	mu     sync.Mutex
	opened map[string]bool // the server's sessions that began during the check
}

// Run gives the results in the order of the checks, and each to done as soon as
// it is known. It returns only when every client that it launched has stopped.
func (s *Suite) Run(ctx context.Context, checks []Check, done func(Result)) ([]Result, error) {
	results := make([]Result, len(checks))
	var announcing sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, s.Parallel))
	for i, check := range checks {
		group.Go(func() (err error) {
			if results[i], err = s.run(ctx, check); err == nil {
				announcing.Lock()
				defer announcing.Unlock()
				done(results[i])
			}
			return err
		})
	}
	return results, group.Wait()
}

func (s *Suite) run(ctx context.Context, check Check) (Result, error) {
	result := Result{Name: check.Name, Reports: []reconnect.Report{}}
	if ctx.Err() != nil || s.neverConnected.Load() {
		result.fail("Not run, because the client never connected.")
		return result, ctx.Err()
	}
	b, err := s.openBench()
	if err != nil {
		return result, err
	}
	defer b.tap.Close()
	defer s.running.Delete(b)
	client, err := launch(s.Command, b.tap.URL(), s.Output)
	if err != nil {
		return result, err
	}
	defer client.stop()

	subject := Subject{Tap: b.tap, Evidence: b.recorder, Settle: s.Settle, Patience: cmp.Or(s.Patience, DefaultPatience), Exited: client.exited}
	var standing tap.Standing
	await(ctx, time.Now().Add(subject.Patience), func() bool {
		if all := b.tap.Standings(); len(all) > 0 {
			standing = all[0]
		}
		return standing.Playing && (standing.Reported || !s.Server.SendsEvents) || isClosed(client.exited)
	})
	switch subject.Player = standing.Player; {
	case standing.Player == "":
		s.neverConnected.Store(true)
		result.fail("The client never connected to REJOIN_URL as a %s player: %s", s.Server.Protocol, client.account(subject.Patience))
		if err := b.tap.UpstreamError(); err != nil {
			result.fail("The tap got no answer from the server: %v", err)
		}
	case standing.Playing && s.Server.SendsEvents && !standing.Reported:
		result.fail("The server sent no events about the client's player.")
	default:
		return check.Run(ctx, subject)
	}
	return result, ctx.Err()
}

func (s *Suite) openBench() (b *bench, err error) {
	config := s.Tap
	config.Protocol, config.Grace, config.Solo = s.Server.Protocol, s.Server.Terms().Grace, true
	b = &bench{recorder: newRecorder(s.Server), opened: map[string]bool{}}
	if b.tap, err = tap.Open(config, cmp.Or(s.Listen, "127.0.0.1:0"), b.recorder.observe); err != nil {
		return nil, err
	}
	s.running.Store(b, nil)
	return b, nil
}

// Observe takes the server's own events, for the checks that are running.
func (s *Suite) Observe(events []reconnect.Event) {
	for b := range s.running.Range {
		b.(*bench).observe(events)
	}
}

// observe leaves out what the server still has to say about an earlier check's
// client, which may have had the same name.
func (b *bench) observe(events []reconnect.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	events = slices.DeleteFunc(slices.Clone(events), func(event reconnect.Event) bool {
		if slices.Contains([]reconnect.Step{reconnect.Joined, reconnect.Attempted, reconnect.Accepted, reconnect.Refused}, event.Step) {
			b.opened[event.Session] = true
		}
		return event.Session != "" && !b.opened[event.Session]
	})
	b.recorder.observe(b.tap.Align(events)...)
}
