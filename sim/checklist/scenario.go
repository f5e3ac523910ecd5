package checklist

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/scenario"
	"github.com/rejoin-console/rejoin/sim/tap"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// FromScenario makes a check with a client for each player whom a scenario does
// something to. The scenario's policy and planted bugs describe the simulated
// server, so they have no bearing here.
func FromScenario(s scenario.Scenario, game Game) (Check, error) {
	check := Check{Name: s.Name}
	for _, player := range s.Cast() {
		part := Part{Player: player}
		for _, step := range s.Schedule() {
			performed, ok := game.performable(Step{At: step.At, Fault: step.Fault})
			switch {
			case step.Player != "" && step.Player != player:
			case step.Player == "" && step.Kind == fault.Crash && len(check.Parts) > 0: // one restart is everyone's
			case ok:
				part.Steps = append(part.Steps, performed)
			case !slices.Contains(check.Omitted, step.Kind):
				check.Omitted = append(check.Omitted, step.Kind)
			}
		}
		if len(part.Steps) > 0 {
			check.Parts = append(check.Parts, game.expecting(part, s.Expect[player]))
		}
	}
	// A real server's token cannot be backdated, so a case that turns on its age cannot pass.
	outlivesToken := func(step scenario.Step) bool { return s.TokenAge+step.Over() > s.Terms().TokenLifetime.Duration() }
	if s.TokenAge > 0 && slices.ContainsFunc(s.Steps, outlivesToken) && !slices.Contains(check.Omitted, fault.ExpiredToken) {
		check.Omitted = append(check.Omitted, fault.ExpiredToken)
	}
	switch len(check.Parts) {
	case 0:
		return check, invalid("it has no fault that can be performed on this game, only %v", check.Omitted)
	case 1:
		check.Parts[0].Player = ""
	}
	return check, nil
}

// Faults lists what can be done to a game's players.
func (g Game) Faults() []fault.Kind {
	kinds := tap.Faults(protocol.OverTCP)
	if g.Datagrams {
		kinds = tap.Faults(protocol.OverUDP)
	}
	if g.RunsClient {
		kinds = append(kinds, fault.Suspend)
	}
	return kinds
}

// performable gives the step itself or, where the game's transport has no such
// fault, the one that its server would see of the same outage.
func (g Game) performable(step Step) (_ Step, ok bool) {
	switch {
	case slices.Contains(g.Faults(), step.Kind), step.Kind == fault.Crash && g.RunsServer:
	case step.Kind == fault.Suspend:
		step.Kind = fault.Blackhole
	case step.Kind == fault.Rebind:
		step.Fault = fault.Fault{Kind: fault.HalfOpen, For: time.Millisecond}
	case step.Kind == fault.Cut || step.Kind == fault.HalfOpen:
		// A close is a drop however short, and silence only once an end gives up.
		step.Kind, step.From, step.Unseen = fault.Blackhole, EitherGivesUp, max(step.For, min(g.inside(), longestTimeout))
		if step.For >= g.past() {
			step.From, step.Unseen = ServerGivesUp, g.timeout()+step.For
		}
	default:
		return step, false
	}
	return step, true
}

// expecting gives a part the end that a scenario expects, if the game's own grace period calls for it too.
func (g Game) expecting(part Part, expected scenario.Expectation) Part {
	var longest time.Duration
	drops := false
	for _, step := range part.Steps {
		longest = max(longest, step.For)
		drops = drops || step.Kind.Severs() || step.Kind.Silences() || step.Kind == fault.Suspend
	}
	part.Rideable = g.Datagrams || !drops || expected.Outcome == reconnect.OutcomeNoDrop
	part.Promises = expected.Kept
	resumes := expected.Outcome == reconnect.OutcomeResumed ||
		expected.Outcome == "" && slices.Contains(expected.Kept, reconnect.PromiseAdmitted)
	switch {
	case part.has(fault.Crash):
	case resumes && longest >= g.grace(): // this game owes them no slot, nor what would follow from one
		part.Promises = nil
	case resumes:
		part.Want = Resumption
	case expected.Reason == reconnect.GraceExpired && longest >= g.past() &&
		(part.has(fault.Cut) || part.Steps[0].From != AtOnce):
		part.Want = LostSlot
	}
	return part
}
