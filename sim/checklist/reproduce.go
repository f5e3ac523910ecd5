package checklist

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

const mostStagings = 10

// Bench runs checks on a real game: a Suite, or one device on a tap.
type Bench struct {
	Game Game
	// Run gives the results in the order of the checks. A check may end early on a failure that decides.
	Run   func(ctx context.Context, checks []Check, decides func(Failure) bool) ([]Result, error)
	Width int // how many checks it runs at once
}

// Reproduction says whether a report's drop does the same to a real game.
type Reproduction struct {
	Reproduced bool                `json:"reproduced"`
	Verdict    string              `json:"verdict" doc:"The result in a few sentences."`
	Promises   []reconnect.Promise `json:"promises" doc:"Those that the report shows broken."`
	Tries      []Try               `json:"tries"`
	YAML       string              `json:"yaml" doc:"A case that fails while the bug is there."`
}

// Try is one way to stage the drop, and how it went.
type Try struct {
	Faults   string                  `json:"faults"`
	Runs     int                     `json:"runs"`
	Broke    int                     `json:"broke" doc:"In how many runs the same promise broke."`
	Findings []reconnect.FindingName `json:"findings,omitempty" doc:"By which the runs failed."`
	Reports  []string                `json:"reports,omitempty" doc:"IDs."`

	scenario scenario.Scenario
	check    Check
	results  []Result
}

// Reproduce stages a diagnosed report's faults, then others that fit its evidence
// and nearby timings, until one breaks a promise that the report shows broken.
// That one is run so many times in all.
func (b Bench) Reproduce(ctx context.Context, report reconnect.Report, runs int) (Reproduction, error) {
	r := Reproduction{Promises: append([]reconnect.Promise{}, report.Promises.With(reconnect.Broken)...)}
	tries := b.stagings(report)
	if len(tries) == 0 {
		return r, invalid("the report shows no fault that can be performed on this game")
	}
	best := -1
	for len(r.Tries) < len(tries) && best < 0 {
		batch := tries[len(r.Tries):min(len(r.Tries)+b.Width, len(tries))]
		if err := b.try(ctx, &r, pointers(batch)...); err != nil {
			return r, err
		}
		r.Tries = tries[:len(r.Tries)+len(batch)]
		best = slices.IndexFunc(r.Tries, func(t Try) bool { return t.Broke > 0 })
	}
	r.Reproduced = best >= 0
	chosen := &r.Tries[max(best, 0)]
	if r.Reproduced {
		if err := b.try(ctx, &r, slices.Repeat([]*Try{chosen}, runs-1)...); err != nil {
			return r, err
		}
	}
	r.Verdict, r.YAML = r.verdict(chosen), string(chosen.scenario.YAML())
	return r, nil
}

func pointers(tries []Try) (all []*Try) {
	for i := range tries {
		all = append(all, &tries[i])
	}
	return all
}

func (b Bench) try(ctx context.Context, r *Reproduction, tries ...*Try) error {
	var checks []Check
	for _, t := range tries {
		checks = append(checks, t.check)
	}
	// Of a report that shows no broken promise, any failure may be what its sender saw.
	same := func(f Failure) bool {
		return len(r.Promises) == 0 || slices.Contains(r.Promises, diagnose.PromiseOf(f.Finding))
	}
	results, err := b.Run(ctx, checks, same)
	if err != nil {
		return err
	}
	for i, result := range results {
		if err := result.notRun(); err != nil {
			return err
		}
		t := tries[i]
		t.Runs, t.results = t.Runs+1, append(t.results, result)
		broken := func(promise reconnect.Promise) bool { return result.Promises.Of(promise) == reconnect.Broken }
		if slices.ContainsFunc(result.Failures, same) || slices.ContainsFunc(r.Promises, broken) {
			t.Broke++
		}
		for _, failure := range result.Failures {
			t.Findings = appendNew(t.Findings, failure.Finding)
		}
		for _, report := range result.Reports {
			t.Reports = append(t.Reports, report.ID)
		}
	}
	return nil
}

// stagings lists distinct ways to stage a report, the most literal first.
func (b Bench) stagings(report reconnect.Report) (tries []Try) {
	add := func(steps []scenario.Step) {
		s := b.Game.caseOf(report, steps)
		check, err := FromScenario(s, b.Game)
		known := slices.ContainsFunc(tries, func(t Try) bool { return reflect.DeepEqual(t.check.Parts, check.Parts) })
		if err == nil && len(check.Omitted) == 0 && !known && len(tries) < mostStagings {
			check.Name = describe(s.Steps)
			tries = append(tries, Try{Faults: check.Name, scenario: s, check: check})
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
	s := scenario.Scenario{Name: "A reported drop", Policy: g.Terms, Players: []string{lab.Subject}, Steps: slices.Clone(steps)}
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
	s.Name += " after " + describe(s.Steps)
	return g.stating(s)
}

// stating expects a resume of each player whose outages are ones that any client can come back from.
func (g Game) stating(s scenario.Scenario) scenario.Scenario {
	s.Expect = map[string]scenario.Expectation{}
	for _, player := range s.Cast() {
		steps := slices.DeleteFunc(s.Schedule(), func(step scenario.Step) bool { return step.Player != "" && step.Player != player })
		severs := slices.ContainsFunc(steps, func(step scenario.Step) bool { return step.Kind.Severs() })
		crashes := slices.ContainsFunc(steps, func(step scenario.Step) bool { return step.Kind == fault.Crash })
		if severs && !crashes && !slices.ContainsFunc(steps, func(step scenario.Step) bool { return step.Over()-steps[0].At > g.inside() }) {
			s.Expect[player] = scenario.Expectation{Outcome: reconnect.OutcomeResumed}
		}
	}
	return s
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

func (r Reproduction) verdict(chosen *Try) string {
	what := "a promise"
	if len(r.Promises) > 0 {
		what = "the promise " + joinWords(r.Promises, " or ")
	}
	if r.Reproduced {
		text := fmt.Sprintf("Reproduced: after %s, %s broke in %d of %d runs", chosen.Faults, what, chosen.Broke, chosen.Runs)
		if len(chosen.Findings) > 0 {
			text += ", by " + joinWords(chosen.Findings, " and ")
		}
		return text + "."
	}
	text := fmt.Sprintf("Not reproduced: in %d ways of staging the drop, %s never broke.", len(r.Tries), what)
	var others []reconnect.FindingName
	for _, t := range r.Tries {
		others = appendNew(others, t.Findings...)
	}
	for _, promise := range r.Promises {
		if !slices.ContainsFunc(r.Tries, func(t Try) bool { return t.results[0].Promises.Of(promise) == reconnect.Kept }) {
			text += fmt.Sprintf(" No run showed %s to be kept either. %s", promise, chosen.results[0].toProve(promise))
		}
	}
	if len(others) > 0 {
		text += " Some runs failed in another way: " + joinWords(others, ", ") + "."
	}
	return text
}

func joinWords[T ~string](words []T, separator string) string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = string(word)
	}
	return strings.Join(plain, separator)
}

func appendNew[T comparable](list []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}
