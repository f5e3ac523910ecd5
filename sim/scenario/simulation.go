package scenario

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/bot"
	"github.com/rejoin-console/rejoin/sim/edge"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/server"
	"github.com/rejoin-console/rejoin/sim/wire"
)

const (
	maxEvents = 200_000
	// aftermath is the longest that a drop takes to show its next step once a
	// deadline has passed: a bot's longest backoff, and a late close.
	aftermath = bot.AttemptTimeout + 2*time.Second
	// longestEcho is how long drops that no fault caused keep a run going. Under
	// some bugs they would never stop.
	longestEcho = time.Minute
)

// Epoch is the time on the virtual clock when every run starts.
func Epoch() time.Time { return time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC) }

// Simulation is a scenario part of the way through its run. Most callers want Run.
type Simulation struct {
	Edge  *edge.Edge
	Match *server.Match

	scenario Scenario
	terms    reconnect.Terms
	steps    []Step    // still to come
	healedAt time.Time // by then every fault is over and has been noticed
	endsAt   time.Time
	events   []reconnect.Event
	skipped  []string
}

// Start sets a scenario up at the Epoch. Its players have yet to join.
func Start(s Scenario) (*Simulation, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	sim := &Simulation{scenario: s, terms: s.Terms(), steps: s.Schedule()}
	for _, step := range sim.steps {
		if !slices.Contains(fault.SimulatedKinds(), step.Kind) {
			return nil, invalid("the simulation has no UDP, so only `rejoin check` can perform %s", step.Kind)
		}
	}
	sim.Edge = edge.New(Epoch(), server.Config{
		Key: fmt.Append(nil, s.Seed), Seed: s.Seed, Observe: sim.observe,
		Policy: func() reconnect.Policy { return reconnect.Policy{Terms: sim.terms} },
	})
	var err error
	if sim.Match, err = sim.Edge.Server.Reserve(Epoch(), s.Length()); err != nil {
		return nil, err
	}
	for _, player := range s.Cast() {
		sim.Edge.AddDevice(wire.Caller{Player: player, Match: sim.Match.ID})
	}
	for _, step := range sim.steps {
		sim.outlast(Epoch().Add(step.Over()), sim.terms.HeartbeatTimeout)
	}
	sim.healedAt = sim.endsAt
	return sim, s.Prepare(sim.Match)
}

// Advance runs up to a time since the Epoch.
func (sim *Simulation) Advance(to time.Duration) {
	for len(sim.steps) > 0 && sim.steps[0].At <= to {
		step := sim.steps[0]
		sim.steps = sim.steps[1:]
		sim.Edge.Advance(Epoch().Add(step.At))
		if err := step.Perform(sim.Match.Players(), sim.Edge.Inject); err != nil {
			sim.skipped = append(sim.skipped, fmt.Sprintf("%s was skipped: %s", step, err))
		}
	}
	sim.Edge.Advance(Epoch().Add(to))
}

// Elapsed is how far the run has come.
func (sim *Simulation) Elapsed() time.Duration { return sim.Edge.Now().Sub(Epoch()) }

// Finish runs until every drop has an outcome and every timer that it started
// has passed, and judges the run.
func (sim *Simulation) Finish(ctx context.Context) (Result, error) {
	const stride = time.Second // between looks at ctx and the limits
	for sim.Edge.Now().Before(sim.endsAt) || sim.holdsToTheEnd() {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		if len(sim.events) > maxEvents {
			return Result{}, reconnect.Errorf(reconnect.ErrTooLarge,
				"the run made over %d events by %s; use fewer players or a shorter match", maxEvents, spell(sim.Elapsed()))
		}
		sim.Advance(sim.Elapsed() + stride)
	}
	result := sim.scenario.Judge(sim.events)
	result.Duration, result.Skipped = sim.Elapsed(), sim.skipped
	return result, nil
}

// holdsToTheEnd reports whether a slot is still held that only the end of the
// match will release. A match with no stated length is not waited for.
func (sim *Simulation) holdsToTheEnd() bool {
	away := func(avatar arena.Avatar) bool { return avatar.Away }
	return sim.scenario.MatchLength > 0 && slices.ContainsFunc(sim.Match.View().Players, away)
}

func (sim *Simulation) observe(event reconnect.Event) {
	sim.events = append(sim.events, event)
	switch {
	case event.At.After(sim.healedAt.Add(longestEcho)):
	case event.Step == reconnect.Held && sim.terms.Grace != reconnect.Forever:
		sim.outlast(event.At, sim.terms.Grace)
	case event.Step == reconnect.Dropped, event.Step == reconnect.Attempted:
		sim.outlast(event.At, sim.terms.HeartbeatTimeout)
	}
}

// outlast keeps the run going past a timer. None outlives the match, but a
// client may still be on its way back then.
func (sim *Simulation) outlast(from time.Time, timer reconnect.Millis) {
	untilMatchEnds := max(sim.scenario.Length()-from.Sub(Epoch()), 0)
	if end := from.Add(min(timer.Duration(), untilMatchEnds) + aftermath); end.After(sim.endsAt) {
		sim.endsAt = end
	}
}
