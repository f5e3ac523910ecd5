package checklist

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// player is one subject in the course of a run.
type player struct {
	Subject
	run  *run
	part Part
	seen observed

	earlier     []string  // IDs of the reports from before the first fault
	frozenUntil time.Time // of the client's process
}

// awaitSettled waits until a client can be expected to resume. Colyseus's does not
// try in its first 5 s, and Socket.IO's cannot until it has had an event. A client
// that prints playing gets the time to name its slot.
func (p *player) awaitSettled(ctx context.Context) {
	const firstEvent, longestWait = 500 * time.Millisecond, 5 * time.Second
	joined, least := p.link().JoinedAt, time.Second
	if p.client != nil { // a busy client knows that it has joined later than the tap does
		joined = later(joined, p.client.inAt)
	}
	if p.Tap.Protocol().Name == protocol.Colyseus {
		least = 5200 * time.Millisecond
	}
	sleepUntil(ctx, joined.Add(cmp.Or(p.run.settle, least)))
	await(ctx, joined.Add(longestWait), func() bool {
		return p.link().HeardAt.Sub(joined) > firstEvent && (p.client == nil || p.client.said().has(reconnect.Playing))
	})
}

// begin notes how things stand before the first fault.
func (p *player) begin(ctx context.Context) error {
	earlier, err := p.Evidence.Reports(ctx, p.Player)
	for _, report := range earlier {
		p.earlier = append(p.earlier, report.ID)
	}
	now := time.Now()
	p.seen = observed{
		game: p.run.game, began: now, upAt: now, endedAt: now, attemptsBefore: p.link().Attempts,
		patience: p.run.patience, restarted: p.run.check.restartsServer(),
	}
	return err
}

// strike performs the player's steps, and returns once the last has begun and
// their client runs.
func (p *player) strike(ctx context.Context, zero time.Time) error {
	for _, step := range p.part.Steps {
		due := zero.Add(step.At)
		if p.frozenUntil.Before(due) {
			if err := p.thaw(ctx); err != nil {
				return err
			}
		}
		sleepUntil(ctx, due)
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := p.perform(ctx, step); err != nil {
			return err
		}
	}
	return p.thaw(ctx)
}

func (p *player) perform(ctx context.Context, step Step) (err error) {
	began := time.Now()
	p.seen.endedAt = began
	switch {
	case step.Kind == fault.Crash:
		err = p.run.restart(ctx, step.For)
	case step.Kind == fault.Suspend && step.From == AtOnce:
		err = p.freeze(step.For)
		p.frozenUntil = later(p.frozenUntil, began.Add(step.For))
	case step.Kind == fault.Suspend:
		err = p.freeze(fault.LongestFor)
		p.frozenUntil = p.awaitEnd(ctx, step)
		sleepUntil(ctx, p.frozenUntil)
		p.Tap.Heal(p.Player)
	case step.From == AtOnce:
		err = p.Tap.Inject(p.Player, step.Fault)
		for _, part := range step.Parts(p.run.game.Datagrams) {
			p.seen.upAt = later(p.seen.upAt, began.Add(part.For+part.Delay+part.Jitter))
		}
	default:
		err = p.Tap.Inject(p.Player, fault.Fault{Kind: step.Kind, For: fault.LongestFor})
		sleepUntil(ctx, p.awaitEnd(ctx, step))
		p.Tap.Heal(p.Player)
	}
	p.seen.upAt = later(p.seen.upAt, later(p.frozenUntil, time.Now()))
	return err
}

// awaitEnd waits for the moment from which a step is counted, and says when the step ends.
func (p *player) awaitEnd(ctx context.Context, step Step) time.Time {
	began := time.Now()
	attempts, limit := p.link().Attempts, longestTimeout
	visible := !p.run.game.Datagrams || p.link().Reported
	if !visible {
		limit = step.Unseen
	}
	p.run.progress("keeping the fault up until an end gives up on the link")
	gaveUp := await(ctx, began.Add(limit), func() bool {
		if p.serverGaveUp(ctx, began) {
			return true
		}
		link := p.link()
		return step.From == EitherGivesUp &&
			(link.Dropped || link.Attempts > attempts || p.words().since(began).has(reconnect.Detected, reconnect.GaveUp))
	})
	p.run.progress("performing the fault")
	if !gaveUp {
		p.seen.unnoticed = visible
		return time.Now()
	}
	p.seen.endedAt = time.Now()
	return time.Now().Add(step.For)
}

func (p *player) serverGaveUp(ctx context.Context, since time.Time) bool {
	if open := p.link().ServerOpen; !open || !p.run.game.Datagrams {
		return !open
	}
	tellsOfEnd := func(words said) bool {
		return slices.ContainsFunc(words.since(since), func(e reconnect.Event) bool {
			return timeline.FromServer(&e) && (e.Step == reconnect.Held || e.Step == reconnect.Closed)
		})
	}
	if p.client != nil {
		return tellsOfEnd(p.client.said())
	}
	reports, _ := p.Evidence.Reports(ctx, p.Player) // the watch that follows reports an error
	return slices.ContainsFunc(reports, func(report reconnect.Report) bool { return tellsOfEnd(report.Timeline) })
}

func (p *player) words() said {
	if p.client == nil {
		return nil
	}
	return p.client.said()
}

// freeze stops the client's processes. The datagrams of that time are lost too,
// as they are to a phone that sleeps, and so the tap knows of the outage.
func (p *player) freeze(length time.Duration) error {
	if p.run.game.Datagrams {
		if err := p.Tap.Inject(p.Player, fault.Fault{Kind: fault.Blackhole, For: length}); err != nil {
			return err
		}
	}
	if !p.frozenUntil.IsZero() || p.client.ending() != nil {
		return nil
	}
	if err := p.client.process.Freeze(); err != nil {
		return fmt.Errorf("cannot freeze the client: %w", err)
	}
	p.client.note(reconnect.Event{Step: reconnect.Suspended, By: reconnect.ByClient, Fault: string(fault.Suspend)})
	return nil
}

func (p *player) thaw(ctx context.Context) error {
	if p.frozenUntil.IsZero() || p.client.ending() != nil {
		return nil
	}
	sleepUntil(ctx, p.frozenUntil)
	p.frozenUntil = time.Time{}
	p.client.note(reconnect.Event{Step: reconnect.Woke, By: reconnect.ByClient})
	if err := p.client.process.Thaw(); err != nil {
		return fmt.Errorf("cannot wake the client: %w", err)
	}
	return nil
}

func (p *player) exitClause() string {
	if p.client == nil || p.client.ending() == nil {
		return ""
	}
	return fmt.Sprintf(": it ended with %s", p.client.ending())
}
