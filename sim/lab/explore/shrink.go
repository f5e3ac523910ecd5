package explore

import (
	"iter"
	"reflect"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

// Shrink takes any simpler scenario that still fails, until none does. With an
// error it gives the simplest so far. A caller whose game has fixed terms should
// turn down a candidate with others.
func Shrink(s scenario.Scenario, stillFails func(scenario.Scenario) (bool, error)) (scenario.Scenario, error) {
	for shrunk := true; shrunk; {
		shrunk = false
		for candidate := range simpler(s) {
			if reflect.DeepEqual(candidate, s) || candidate.Validate() != nil {
				continue
			}
			var err error
			if shrunk, err = stillFails(candidate); err != nil {
				return s, err
			}
			if shrunk {
				s = candidate
				break
			}
		}
	}
	return s, nil
}

type edit func(*scenario.Scenario)

// simpler yields s with one edit each. No edit undoes another, so shrinking ends.
func simpler(s scenario.Scenario) iter.Seq[scenario.Scenario] {
	return func(yield func(scenario.Scenario) bool) {
		for _, apply := range slices.Concat(removals(s), plainerPolicies(), plainerSteps(s)) {
			candidate := s
			candidate.Steps, candidate.Players = slices.Clone(s.Steps), slices.Clone(s.Players)
			apply(&candidate)
			if !yield(candidate) {
				return
			}
		}
	}
}

func removals(s scenario.Scenario) []edit {
	var edits []edit
	for length := len(s.Steps) - 1; length > 0; length-- {
		for from := range len(s.Steps) - length + 1 {
			edits = append(edits, func(s *scenario.Scenario) { s.Steps = slices.Delete(s.Steps, from, from+length) })
		}
	}
	for i := 1; i < len(s.Players); i++ {
		edits = append(edits, func(s *scenario.Scenario) { s.Players = slices.Delete(s.Players, i, i+1) })
	}
	return edits
}

func plainerPolicies() []edit {
	return []edit{
		func(s *scenario.Scenario) { s.MatchLength = 0 },
		func(s *scenario.Scenario) { s.Policy = reconnect.Terms{} },
		func(s *scenario.Scenario) { s.Policy.Grace = 0 },
		func(s *scenario.Scenario) { s.Policy.TokenLifetime = 0 },
		func(s *scenario.Scenario) { s.Policy.TokenRenew = 0 },
		func(s *scenario.Scenario) { s.Policy.HeartbeatTimeout = 0 },
		func(s *scenario.Scenario) { s.Policy.WhileAway = "" },
	}
}

func plainerSteps(s scenario.Scenario) []edit {
	var edits []edit
	for i, step := range s.Steps {
		edits = append(edits,
			func(s *scenario.Scenario) { s.Steps[i].Player = s.Players[0] },
			func(s *scenario.Scenario) { s.Steps[i].Fault = fault.Fault{Kind: fault.Cut, For: step.For} },
			func(s *scenario.Scenario) { s.Steps[i].For = 0 },
			func(s *scenario.Scenario) { s.Steps[i].For = step.For.Round(time.Second) },
			func(s *scenario.Scenario) { s.Steps[i].Jitter = 0 },
			func(s *scenario.Scenario) { s.Steps[i].At = step.At.Round(time.Second) },
		)
	}
	return edits
}
