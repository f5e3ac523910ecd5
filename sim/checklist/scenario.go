package checklist

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/scenario"
	"github.com/rejoin-console/rejoin/sim/tap"
)

// FromScenario makes a check of each player's network faults in a scenario, and
// lists the kinds that it had to leave out. The scenario's policy and planted
// bugs describe the simulated server, so they have no bearing here.
func FromScenario(s scenario.Scenario, server Server) (checks []Check, omitted []fault.Kind) {
	for _, player := range s.Cast() {
		check := Check{Name: s.Name, Outlasts: true}
		if len(s.Bugs) == 0 && s.Expect[player].Outcome == reconnect.OutcomeResumed {
			check.Want = Resumption
		}
		for _, step := range s.Schedule() {
			performed, ok := server.performable(Step{At: step.At, Fault: step.Fault})
			switch {
			case step.Player != "" && step.Player != player:
			case ok:
				check.Steps = append(check.Steps, performed)
			case !slices.Contains(omitted, step.Kind):
				omitted = append(omitted, step.Kind)
			}
		}
		repeats := slices.ContainsFunc(checks, func(other Check) bool { return slices.Equal(other.Steps, check.Steps) })
		if len(check.Steps) > 0 && !repeats {
			if len(checks) > 0 {
				check.Name += " (" + player + ")"
			}
			checks = append(checks, check)
		}
	}
	return checks, omitted
}

// performable gives the step itself or, for an outage that a tap cannot cause,
// the silence that the server would see of it.
func (s Server) performable(step Step) (Step, bool) {
	if slices.Contains(tap.Faults(s.read().Transport), step.Kind) {
		return step, true
	}
	// A close is a drop however short, and silence only once an end gives up.
	closes := step.Kind == fault.Cut || step.Kind == fault.HalfOpen
	ok := closes || step.Kind == fault.Suspend
	if step.Kind = fault.Blackhole; closes && s.SendsEvents {
		step.From = EitherGivesUp
	}
	return step, ok
}
