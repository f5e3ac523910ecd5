package checklist

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

const mostStagings = 10

// stagings lists distinct ways to stage a report, the most literal first.
func (b Bench) stagings(report reconnect.Report) (tries []*Try) {
	add := func(steps []scenario.Step) {
		// What the server did by itself, such as a kick, a real one must do by itself too.
		steps = slices.DeleteFunc(slices.Clone(steps), func(step scenario.Step) bool {
			_, ok := b.Game.performable(Step{Fault: step.Fault})
			return !ok
		})
		if len(steps) == 0 {
			return
		}
		s := b.Game.caseOf(report, steps)
		check, err := FromScenario(s, b.Game)
		known := slices.ContainsFunc(tries, func(t *Try) bool { return reflect.DeepEqual(t.check.Parts, check.Parts) })
		if err == nil && !known && len(tries) < mostStagings {
			check.Name = describe(s.Steps)
			tries = append(tries, &Try{Faults: check.Name, scenario: s, check: check})
		}
	}
	staged := lab.Stagings(report)
	if len(staged) == 0 {
		return nil
	}
	add(staged[0].Steps)
	for _, nearby := range []func(time.Duration) time.Duration{
		func(d time.Duration) time.Duration { return d / 2 },
		func(d time.Duration) time.Duration { return d + max(d/4, time.Second) },
	} {
		steps := slices.Clone(staged[0].Steps)
		steps[0].For = nearby(steps[0].For)
		add(steps)
	}
	for _, s := range staged[1:] {
		add(s.Steps)
	}
	return tries
}

// caseOf fits a staging to the game, and states what should come of it.
func (g Game) caseOf(report reconnect.Report, steps []scenario.Step) scenario.Scenario {
	s := scenario.Scenario{Name: "A reported drop", Policy: g.Terms, Players: []string{lab.Subject}}
	s.Steps = slices.Clone(steps)
	// Real seconds are dear, so play before the drop is kept only to age a token.
	skipped := steps[0].At - time.Second
	for _, finding := range slices.Backward(report.Findings) {
		if s.Name = "No " + string(finding.Name); finding.Name == reconnect.FoundTokenTooShort {
			skipped = 0
		}
	}
	for i := range s.Steps {
		step := &s.Steps[i]
		step.At, step.For = max(step.At-skipped, 0).Round(pollInterval), min(step.For, g.past()).Round(pollInterval)
	}
	isLeak := func(f reconnect.Finding) bool { return f.Name == reconnect.FoundSlotLeaked }
	if slices.ContainsFunc(report.Findings, isLeak) && !g.holdsForever() {
		s.Steps = []scenario.Step{{At: time.Second, Player: lab.Subject, Fault: fault.Fault{Kind: fault.Cut, For: g.past()}}}
		s.Expect = map[string]scenario.Expectation{lab.Subject: {Reason: reconnect.GraceExpired}}
	} else {
		s = g.stating(s)
	}
	s.Name += " after " + describe(s.Steps)
	return s
}

// stating expects a resume of each player whose outages are ones that any client can come back from.
func (g Game) stating(s scenario.Scenario) scenario.Scenario {
	s.Expect = map[string]scenario.Expectation{}
	for _, player := range s.Cast() {
		steps := stepsOf(s, player)
		severs := slices.ContainsFunc(steps, func(step scenario.Step) bool { return step.Kind.Severs() })
		crashes := slices.ContainsFunc(steps, func(step scenario.Step) bool { return step.Kind == fault.Crash })
		long := slices.ContainsFunc(steps, func(step scenario.Step) bool { return step.Over()-steps[0].At > g.inside() })
		if severs && !crashes && !long {
			s.Expect[player] = scenario.Expectation{Outcome: reconnect.OutcomeResumed}
		}
	}
	return s
}

func stepsOf(s scenario.Scenario, player string) []scenario.Step {
	isOthers := func(step scenario.Step) bool { return step.Player != "" && step.Player != player }
	return slices.DeleteFunc(s.Schedule(), isOthers)
}

func describe(steps []scenario.Step) string {
	const named = 3
	var words []string
	for _, step := range steps[:min(len(steps), named)] {
		if step.Fault = step.WithDefaults(); step.For > 0 {
			step.Kind += fault.Kind(" for " + spell(step.For).String())
		}
		words = append(words, string(step.Kind))
	}
	if len(steps) > named {
		words = append(words, fmt.Sprint(len(steps)-named, " more"))
	}
	return strings.Join(words, ", then ")
}
