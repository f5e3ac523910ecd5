package explore

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

const mostSteps = 6

// Space is what a random scenario may hold. The zero Space suits the simulated
// server; a real game has its own players, terms and faults.
type Space struct {
	Players []string        // if empty, one to three
	Terms   reconnect.Terms // a zero field is chosen at random
	Kinds   []fault.Kind    // if empty, all that the simulation has, and a match may also end
}

// Generate makes the scenario that a seed names. Its faults overlap, and their
// timings crowd around the deadlines of its policy, where bugs live. The terms
// that it chooses are short, since a deadline of 3 s hides the same bugs as one of 30 s.
func Generate(seed uint64, space Space) scenario.Scenario {
	random := rand.New(rand.NewPCG(seed, 2))
	s := scenario.Scenario{
		Name: fmt.Sprintf("Explored with seed %d", seed), Seed: seed, Players: space.Players,
		Policy: space.Terms.Or(reconnect.Terms{
			Grace:            pick[reconnect.Millis](random, 1000, 3000, 6000, 12_000),
			TokenLifetime:    pick[reconnect.Millis](random, 5000, 20_000, 300_000, 300_000),
			TokenRenew:       pick[reconnect.Millis](random, 1000, 4000, 60_000),
			HeartbeatTimeout: pick[reconnect.Millis](random, 1000, 3000, 8000),
			WhileAway:        pick(random, reconnect.Shielded, reconnect.Vulnerable),
		}),
	}
	if len(s.Players) == 0 {
		s.Players = []string{"ana", "ben", "cleo"}[:1+random.IntN(3)]
	}
	kinds := space.Kinds
	if len(kinds) == 0 {
		// A kick or a crash ends the story, so the faults of the network come oftener.
		kinds = append(fault.SimulatedKinds(), fault.StreamKinds()...)
	}
	previous := scenario.Step{At: time.Duration(random.IntN(6000)) * time.Millisecond}
	for i := range 1 + random.IntN(mostSteps) {
		step := scenario.Step{At: previous.At, Fault: randomFault(random, pick(random, kinds...), s.Policy)}
		if i > 0 {
			step.At += max(pick(random, 0, previous.For)+pick(random, 0, deadline(random, s.Policy))+nudge(random), 0)
		}
		// Mostly the first player, so that faults meet; now and then everyone.
		step.Player = pick(random, s.Players[0], s.Players[0], s.Players[0], pick(random, s.Players...), pick(random, s.Players[0], ""))
		s.Steps, previous = append(s.Steps, step), step
	}
	if len(space.Kinds) == 0 && random.IntN(10) == 0 {
		s.MatchLength = previous.At + max(pick(random, previous.For, deadline(random, s.Policy))+nudge(random), time.Millisecond)
	}
	return s
}

func randomFault(random *rand.Rand, kind fault.Kind, terms reconnect.Terms) fault.Fault {
	f := fault.Fault{Kind: kind}
	if f.Kind.Lasts() {
		f.For = max(deadline(random, terms)+nudge(random), time.Millisecond)
	}
	switch kind {
	case fault.Lag:
		f.Delay = pick(random, 20*time.Millisecond, 400*time.Millisecond, terms.HeartbeatTimeout.Duration())
		f.Jitter = pick(random, 0, 100*time.Millisecond, time.Second)
	case fault.Loss:
		f.Percent = pick(random, 5, 30, 90)
	case fault.Throttle:
		f.Kbps = pick(random, 1, 16, 256)
	case fault.OneWay:
		f.Direction = pick(random, fault.Directions()...)
	}
	return f
}

func deadline(random *rand.Rand, terms reconnect.Terms) time.Duration {
	const longest reconnect.Millis = 20_000
	chosen := pick(random, 0, 500, 1000, terms.HeartbeatTimeout, terms.Grace,
		terms.HeartbeatTimeout+terms.Grace, terms.TokenRenew, terms.TokenLifetime)
	if chosen > longest {
		chosen = min(terms.Grace/2, longest)
	}
	return chosen.Duration()
}

func nudge(random *rand.Rand) time.Duration {
	return time.Duration(pick(random, 0, 1, 50, 300)*pick(random, -1, 1)) * time.Millisecond
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }
