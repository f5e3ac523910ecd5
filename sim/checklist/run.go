package checklist

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// run is one performance of a check on players who are already in the game.
type run struct {
	check            Check
	game             Game
	settle, patience time.Duration
	witness          *client                                    // may be nil
	restart          func(context.Context, time.Duration) error // the server, which stays down for a time
	// decides says whether a failure makes further watching pointless.
	decides  func(Failure) bool
	progress func(string)

	players         []*player
	witnessAttempts int           // to connect, by the first fault
	stalled         time.Duration // the machine, at most, from the first fault on
}

func (r *run) perform(ctx context.Context, subjects []Subject) (Result, error) {
	for i, subject := range subjects {
		r.players = append(r.players, &player{Subject: subject, run: r, part: r.check.Parts[i]})
		defer subject.Tap.Heal(subject.Player)
	}
	r.progress("letting the game settle")
	zero := r.awaitSettled(ctx)
	for _, p := range r.players {
		if !p.link().Playing {
			result := Result{Name: r.check.Name}
			result.fail("", "The client was no longer connected when the first fault was due%s.", p.exitClause())
			return result, ctx.Err()
		}
	}

	r.progress("performing the fault")
	stopTiming := timeStalls()
	defer func() { r.stalled = stopTiming() }()
	if r.witness != nil {
		r.witnessAttempts = r.witness.subject().link().Attempts
	}
	faults, striking := errgroup.WithContext(ctx)
	for _, p := range r.players {
		if err := p.begin(ctx); err != nil {
			return Result{}, err
		}
	}
	for _, p := range r.players {
		faults.Go(func() error { return p.strike(striking, zero) })
	}
	if err := faults.Wait(); err != nil {
		return Result{}, err
	}
	return r.watch(ctx)
}

// awaitSettled waits until the players can be expected to resume, and gives the
// time from which the steps are counted.
func (r *run) awaitSettled(ctx context.Context) (zero time.Time) {
	first := time.Duration(1<<63 - 1)
	for _, p := range r.players {
		p.awaitSettled(ctx)
		zero = later(zero, p.link().JoinedAt)
		if len(p.part.Steps) > 0 {
			first = min(first, p.part.Steps[0].At)
		}
	}
	zero = later(zero, time.Now().Add(-first))
	sleepUntil(ctx, zero.Add(first))
	return zero
}

// watch judges again and again, until nothing more is to be expected.
func (r *run) watch(ctx context.Context) (result Result, err error) {
	standsFor := time.Duration(0) // a failure, so that what comes of it shows too
	var failingSince time.Time
	for ticks := time.Tick(pollInterval); ; <-ticks {
		now := time.Now()
		var waitingFor string
		var timersEnd time.Time
		for _, p := range r.players {
			if err := cmp.Or(ctx.Err(), p.look(ctx, now)); err != nil {
				return Result{}, err
			}
			waitingFor, timersEnd = cmp.Or(waitingFor, p.waitingFor()), later(timersEnd, p.timersEnd())
			standsFor = max(standsFor, p.seen.timeToShow())
		}
		if waitingFor != "" {
			r.progress("waiting for " + waitingFor)
			failingSince = time.Time{}
			continue
		}
		result = r.judge(now)
		if !slices.ContainsFunc(result.Failures, r.decides) {
			failingSince = now
		}
		failingSince = cmp.Or(failingSince, now)
		if now.Sub(failingSince) > standsFor || now.After(timersEnd) && !r.awaitsPlay(timersEnd, now) {
			return result, nil
		}
		r.progress(fmt.Sprintf("watching for %s more", spell(max(timersEnd.Sub(now), 0).Round(time.Second)+time.Second)))
	}
}

// awaitsPlay reports whether someone has neither played since a time nor stalled yet.
// Only play after the last timer shows that it did no harm.
func (r *run) awaitsPlay(since, now time.Time) bool {
	awaits := func(words said) bool {
		last := words.last(reconnect.Playing).At
		return last.Before(since) && now.Sub(last) <= stallAfter
	}
	return slices.ContainsFunc(r.players, func(p *player) bool { return awaits(p.seen.said) }) ||
		r.witness != nil && awaits(r.witness.said())
}

func (r *run) judge(now time.Time) Result {
	result := Result{Name: r.check.Name}
	var slots []string
	for _, p := range r.players {
		slots = append(slots, p.seen.said.before(p.seen.began).slot())
	}
	if r.witness != nil {
		slots = append(slots, r.witness.said().slot())
	}
	for i, p := range r.players {
		prefix := ""
		if len(r.players) > 1 {
			prefix = p.client.role + ": "
		}
		result.add(judge(p.part, p.seen, slices.Delete(slices.Clone(slots), i, i+1)), prefix)
	}
	if r.witness != nil {
		result.add(r.judgeWitness(now), "")
	}
	if len(r.check.Omitted) > 0 {
		result.doubt("The case's %v cannot be performed on this game, and was left out. Take it out of the case.",
			r.check.Omitted)
	}
	slices.SortStableFunc(result.Reports, func(a, b reconnect.Report) int { return a.At.Compare(b.At) })
	return result
}

// judgeWitness requires that the player who was not dropped played on.
func (r *run) judgeWitness(now time.Time) (result Result) {
	words, link, began := r.witness.said(), r.witness.subject().link(), r.players[0].seen.began
	failAssertions(&result, "The witness", words)
	switch silence := words.longestSilence(began, now); {
	case r.check.restartsServer(): // which drops everyone
	case r.witness.ending() != nil:
		result.fail(WitnessDisturbed, "The witness, who was never dropped, ended with %s.", r.witness.ending())
	case link.Dropped || link.Attempts > r.witnessAttempts:
		result.fail(WitnessDisturbed, "The witness, who was never dropped, lost their connection.")
	case words.has(reconnect.Playing) && silence > stallAfter:
		result.fail(WitnessDisturbed, "The witness, who was never dropped, did not play for %s.", spell(silence))
	}
	return result
}
