package checklist

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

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
	Tries      []*Try              `json:"tries"`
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

// Reproduce stages a diagnosed report's faults, then nearby timings and other faults
// that fit its evidence, until one breaks every promise that the report shows broken.
// The one that came nearest is run so many times in all.
func (b Bench) Reproduce(ctx context.Context, report reconnect.Report, runs int) (Reproduction, error) {
	r := Reproduction{Promises: append([]reconnect.Promise{}, report.Promises.With(reconnect.Broken)...)}
	tries := b.stagings(report)
	if len(tries) == 0 {
		return r, invalid("the report shows no fault that can be performed on this game")
	}
	var chosen *Try
	for batch := range slices.Chunk(tries, b.Width) {
		if err := b.try(ctx, r.Promises, batch); err != nil {
			return r, err
		}
		r.Tries = append(r.Tries, batch...)
		nearness := func(t *Try) int { return len(t.results[0].broke(r.Promises)) }
		chosen = slices.MaxFunc(r.Tries, func(a, b *Try) int { return nearness(a) - nearness(b) })
		if i := slices.IndexFunc(r.Tries, func(t *Try) bool { return t.results[0].shows(r.Promises) }); i >= 0 {
			chosen, r.Reproduced = r.Tries[i], true
			break
		}
	}
	shown := chosen.results[0].broke(r.Promises)
	if len(shown) == 0 && !r.Reproduced {
		shown = r.Promises
	} else if err := b.try(ctx, shown, slices.Repeat([]*Try{chosen}, runs-1)); err != nil {
		return r, err
	}
	for _, t := range r.Tries {
		t.count(shown)
	}
	expected := chosen.scenario.Expect[lab.Subject]
	expected.Kept = shown
	chosen.scenario.Expect[lab.Subject] = expected
	r.Verdict, r.YAML = r.verdict(chosen, shown), string(chosen.scenario.YAML())
	return r, nil
}

// broke lists those of some promises that were broken.
func (r Result) broke(promises []reconnect.Promise) []reconnect.Promise {
	unbroken := func(promise reconnect.Promise) bool { return r.Promises.Of(promise) != reconnect.Broken }
	return slices.DeleteFunc(slices.Clone(promises), unbroken)
}

// shows reports whether all of some promises were broken. Where a report shows
// none broken, any failure may be what its sender saw.
func (r Result) shows(promises []reconnect.Promise) bool {
	if len(promises) == 0 {
		return len(r.Failures) > 0
	}
	return len(r.broke(promises)) == len(promises)
}

func (b Bench) try(ctx context.Context, sought []reconnect.Promise, tries []*Try) error {
	var checks []Check
	for _, t := range tries {
		checks = append(checks, t.check)
	}
	results, err := b.Run(ctx, checks, func(f Failure) bool {
		return len(sought) == 0 || slices.Equal(sought, []reconnect.Promise{diagnose.PromiseOf(f.Finding)})
	})
	for i := 0; i < len(results) && err == nil; i++ {
		tries[i].results, err = append(tries[i].results, results[i]), results[i].notRun()
	}
	return err
}

func (t *Try) count(sought []reconnect.Promise) {
	for _, result := range t.results {
		if t.Runs++; result.shows(sought) {
			t.Broke++
		}
		for _, failure := range result.Failures {
			t.Findings = appendNew(t.Findings, failure.Finding)
		}
		for _, report := range result.Reports {
			t.Reports = append(t.Reports, report.ID)
		}
	}
}

// verdict tells how the chosen try went, given the promises that it was judged by.
func (r Reproduction) verdict(chosen *Try, shown []reconnect.Promise) string {
	what := []string{"a promise", "the promise ", "the promises "}[min(len(shown), 2)] + joinWords(shown, " and ")
	text := fmt.Sprintf("after %s, %s broke in %d of %d runs", chosen.Faults, what, chosen.Broke, chosen.Runs)
	if len(chosen.Findings) > 0 {
		text += ", by " + joinWords(chosen.Findings, " and ")
	}
	switch {
	case r.Reproduced:
		return "Reproduced: " + text + "."
	case chosen.Broke > 0:
		text = "Partly reproduced: " + text + "."
	default:
		text = fmt.Sprintf("Not reproduced: in %d ways of staging the drop, %s never broke.", len(r.Tries), what)
	}
	for _, promise := range r.Promises {
		stands := func(standing reconnect.Standing) bool {
			return slices.ContainsFunc(r.Tries, func(t *Try) bool { return t.results[0].Promises.Of(promise) == standing })
		}
		switch {
		case stands(reconnect.Broken):
		case stands(reconnect.Kept):
			text += fmt.Sprintf(" The game kept %s.", promise)
		default:
			text += fmt.Sprintf(" No run showed %s to be kept either. %s", promise, chosen.results[0].toProve(promise))
		}
	}
	var others []reconnect.FindingName
	for _, t := range r.Tries {
		others = appendNew(others, t.Findings...)
	}
	if chosen.Broke == 0 && len(others) > 0 {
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
