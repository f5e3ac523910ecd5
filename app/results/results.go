// Package results is the outcome of a run of scenarios or checks, in the forms
// that people and CI systems read.
package results

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
)

// Item is the result of one scenario or check.
type Item struct {
	Name     string                  `json:"name"`
	Passed   bool                    `json:"passed"`
	Verdict  checklist.Verdict       `json:"verdict"`
	Failures []string                `json:"failures,omitempty"` // a sentence each, as are the next two
	Unproven []string                `json:"unproven,omitempty"`
	Proved   []string                `json:"proved,omitempty"`
	Findings []reconnect.FindingName `json:"findings,omitempty"` // by which it failed
	Allowed  []string                `json:"allowed,omitempty"`  // why, if every failure is allowed
	Promises reconnect.Promises      `json:"promises,omitzero"`
	Runs     []checklist.Verdict     `json:"runs,omitempty"` // if it was repeated
	Took     reconnect.Millis        `json:"took_ms,omitempty"`
	Outputs  []checklist.Output      `json:"outputs,omitempty"` // unless it passed
	Reports  []reconnect.Report      `json:"reports"`
}

// Results is what --json prints.
type Results struct {
	Items    []Item                `json:"items"`
	LeftOut  []checklist.LeftOut   `json:"left_out,omitempty"`
	Unneeded []checklist.Allowance `json:"unneeded_allowances,omitempty"`
}

// OfScenario is the item of a scenario, which passes or fails.
func OfScenario(name string, failures []string, reports []reconnect.Report) Item {
	item := Item{Name: name, Passed: true, Verdict: checklist.Pass, Failures: failures, Reports: reports}
	if len(failures) > 0 {
		item.Passed, item.Verdict = false, checklist.Fail
	}
	return item
}

// OfCheck is the item of the gravest of a check's runs.
func OfCheck(runs []checklist.Result, allow []checklist.Allowance) Item {
	var items []Item
	var verdicts []checklist.Verdict
	for _, run := range runs {
		items, verdicts = append(items, ofRun(run, allow)), append(verdicts, run.Verdict())
	}
	item := slices.MaxFunc(items, func(a, b Item) int { return int(a.standing() - b.standing()) })
	if len(runs) > 1 {
		item.Runs = verdicts
	}
	return item
}

func ofRun(run checklist.Result, allow []checklist.Allowance) Item {
	item := Item{
		Name: run.Name, Verdict: run.Verdict(), Passed: run.Verdict() == checklist.Pass,
		Unproven: run.Doubts, Proved: run.Proved, Promises: run.Promises, Took: reconnect.MillisOf(run.Took),
		Reports: append([]reconnect.Report{}, run.Reports...),
	}
	if !item.Passed {
		item.Outputs = run.Outputs
	}
	var whys []string
	allAllowed := true
	for _, failure := range run.Failures {
		item.Failures = append(item.Failures, failure.String())
		item.Findings = appendNew(item.Findings, failure.Finding)
		i := slices.IndexFunc(allow, func(a checklist.Allowance) bool { return a.Covers(run.Name, failure) })
		if allAllowed = allAllowed && i >= 0; allAllowed {
			whys = appendNew(whys, allow[i].Why)
		}
	}
	if allAllowed {
		item.Allowed = whys
	}
	return item
}

func appendNew[T ~string](list []T, value T) []T {
	if value == "" || slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

// Unneeded lists the allowances that cover no failure, though all the checks that
// they are for ran to a verdict. An allowance for any check needs the whole suite.
func Unneeded(allow []checklist.Allowance, runs []checklist.Result, wholeSuite bool) []checklist.Allowance {
	return slices.DeleteFunc(slices.Clone(allow), func(a checklist.Allowance) bool {
		tried := false
		for _, run := range runs {
			if !a.Concerns(run.Name) {
				continue
			}
			mayNeed := func(f checklist.Failure) bool { return f.Finding == "" || a.Covers(run.Name, f) }
			if tried = true; len(run.Doubts) > 0 || slices.ContainsFunc(run.Failures, mayNeed) {
				return true
			}
		}
		return !tried || a.Check == "" && !wholeSuite
	})
}

// standing is what an item means for CI.
type standing int

// The standings, the gravest last.
const (
	passed standing = iota
	allowed
	unproven
	failed
)

func (i Item) standing() standing {
	switch {
	case i.Verdict == checklist.Fail && len(i.Allowed) == 0:
		return failed
	case len(i.Unproven) > 0:
		return unproven
	case i.Verdict == checklist.Fail:
		return allowed
	default:
		return passed
	}
}

// Label is the item's standing in a word.
func (i Item) Label() string { return []string{"PASS", "ALLOWED", "UNPROVEN", "FAIL"}[i.standing()] }

// Failed counts the items that failed and are not allowed to.
func (r Results) Failed() int { return r.count(failed) }

// Unproven counts the items that neither passed nor failed, allowed failures aside.
func (r Results) Unproven() int { return r.count(unproven) }

func (r Results) count(of standing) (count int) {
	for _, item := range r.Items {
		if item.standing() == of {
			count++
		}
	}
	return count
}

// Tally counts the items in a sentence.
func (r Results) Tally() string {
	parts := []string{fmt.Sprintf("%d of %d passed", r.count(passed), len(r.Items))}
	for _, other := range []struct {
		standing
		words string
	}{{failed, "failed"}, {allowed, "failed as allowed"}, {unproven, "unproven"}} {
		if count := r.count(other.standing); count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", other.words))
		}
	}
	return strings.Join(parts, ", ") + "."
}
