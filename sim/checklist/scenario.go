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
func FromScenario(s scenario.Scenario, protocol tap.Protocol) (checks []Check, omitted []fault.Kind) {
	for _, player := range s.Cast() {
		check := Check{Name: s.Name, Outlasts: true}
		if len(s.Bugs) == 0 && s.Expect[player].Outcome == reconnect.OutcomeResumed {
			check.Want = Resumption
		}
		for _, step := range s.Schedule() {
			kind, ok := performable(step.Kind, protocol)
			switch {
			case step.Player != "" && step.Player != player:
			case ok:
				step.Kind = kind
				check.Steps = append(check.Steps, Step{At: step.At, Fault: step.Fault})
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

// performable gives the fault itself or, for an outage that a tap cannot cause,
// the silence that the server would see of it.
func performable(kind fault.Kind, protocol tap.Protocol) (fault.Kind, bool) {
	if slices.Contains(protocol.Faults(), kind) {
		return kind, true
	}
	return fault.Blackhole, kind == fault.Suspend || kind == fault.Cut || kind == fault.HalfOpen
}
