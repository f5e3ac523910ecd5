package scenario

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// Source is the source of a run's reports.
const Source = "lab"

// Result is what came of a run.
type Result struct {
	Failures []string           // a sentence for each broken expectation
	Reports  []reconnect.Report // diagnosed, oldest first; never nil
	Events   []reconnect.Event  // in the order they were made, timed from the Epoch
	Duration time.Duration      // on the virtual clock
	Skipped  []string           // a sentence for each step that found no one to act on
}

// Passed reports whether every expectation held, with no bug that was not expected.
func (r Result) Passed() bool { return len(r.Failures) == 0 }

// Run runs a scenario on the virtual clock.
func Run(ctx context.Context, s Scenario) (Result, error) {
	sim, err := Start(s)
	if err != nil {
		return Result{}, err
	}
	return sim.Finish(ctx)
}

// Judge makes reports of a finished run's events, and checks them.
func (s Scenario) Judge(events []reconnect.Event) Result {
	reports := s.source().Reports(events)
	return Result{Failures: s.Check(reports), Reports: reports, Events: events}
}

func (s Scenario) source() watch.Source {
	return watch.Source{Name: Source, ChangesComplete: true, Terms: watch.Always(s.Terms())}
}

// Check says, a sentence each, how reports given oldest first fall short of what
// the scenario expects. A finding of class bug that is not expected is one way.
func (s Scenario) Check(reports []reconnect.Report) []string {
	var failures []string
	byPlayer := map[string][]reconnect.Report{}
	for _, report := range reports {
		byPlayer[report.Player] = append(byPlayer[report.Player], report)
		for _, finding := range report.Findings {
			if finding.Class == reconnect.ClassBug && !slices.Contains(s.Expect[report.Player].Findings, finding.Name) {
				failures = append(failures, fmt.Sprintf("%s: unexpected %s: %s", report.Player, finding.Name, finding.Summary))
			}
		}
	}
	for _, player := range slices.Sorted(maps.Keys(s.Expect)) {
		for _, failure := range s.Expect[player].unmet(Observed(byPlayer[player])) {
			failures = append(failures, player+": "+failure)
		}
	}
	return failures
}

// Observed is the expectation that one player's reports, oldest first, meet
// exactly. Its outcome is no_drop if the player never lost the link.
func Observed(reports []reconnect.Report) Expectation {
	observed := Expectation{Outcome: reconnect.OutcomeNoDrop}
	for _, promise := range reconnect.AllPromises {
		if AnyIs(reports, promise, reconnect.Kept) && !AnyIs(reports, promise, reconnect.Broken) {
			observed.Kept = append(observed.Kept, promise)
		}
	}
	for _, report := range reports {
		if report.Outcome != reconnect.OutcomeNoDrop {
			observed.Outcome, observed.Reason = report.Outcome, report.Reason
		}
		for _, finding := range report.Findings {
			if !slices.Contains(observed.Findings, finding.Name) {
				observed.Findings = append(observed.Findings, finding.Name)
			}
		}
	}
	return observed
}

// AnyIs reports whether a promise has a standing in any of the reports.
func AnyIs(reports []reconnect.Report, promise reconnect.Promise, standing reconnect.Standing) bool {
	return slices.ContainsFunc(reports, func(r reconnect.Report) bool { return r.Promises.Of(promise) == standing })
}

func (e Expectation) unmet(observed Expectation) []string {
	var failures []string
	if e.Outcome != "" && e.Outcome != observed.Outcome {
		failures = append(failures, fmt.Sprintf("expected the outcome %s, got %s", e.Outcome, observed.Outcome))
	}
	if e.Reason != "" && e.Reason != observed.Reason {
		failures = append(failures, fmt.Sprintf("expected the reason %s, got %s", e.Reason, cmp.Or(observed.Reason, "none")))
	}
	for _, name := range e.Findings {
		if !slices.Contains(observed.Findings, name) {
			failures = append(failures, fmt.Sprintf("expected the finding %s, which no report has", name))
		}
	}
	for _, promise := range e.Kept {
		if !slices.Contains(observed.Kept, promise) {
			failures = append(failures, fmt.Sprintf("expected the promise %s to be kept", promise))
		}
	}
	return failures
}
