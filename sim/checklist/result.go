package checklist

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Verdict is what a check's evidence proves.
type Verdict string

// The verdicts.
const (
	Pass     Verdict = "pass"     // the whole fault was performed, there is no bug, and the end is proved
	Fail     Verdict = "fail"     // there is a bug, or the end is disproved
	Unproven Verdict = "unproven" // neither
)

// WitnessDisturbed names the one failure that no report can show, since it is not
// of the player who was dropped.
const WitnessDisturbed reconnect.FindingName = "witness_disturbed"

// Result is how one check went.
type Result struct {
	Name     string
	Failures []Failure
	Doubts   []string // what keeps it from a pass, each with what would settle it
	Proved   []string // the ends that were reached
	Promises reconnect.Promises
	Reports  []reconnect.Report // oldest first
	Outputs  []Output           // of the programs that Rejoin ran
	Took     time.Duration
}

// Failure is one reason to fail.
type Failure struct {
	Finding reconnect.FindingName // empty if the game did not get as far as a fault
	Text    string
}

func (f Failure) String() string {
	if f.Finding == "" {
		return f.Text
	}
	return string(f.Finding) + ": " + f.Text
}

// Verdict ranks a failure above a doubt, and a doubt above a proof.
func (r Result) Verdict() Verdict {
	switch {
	case len(r.Failures) > 0:
		return Fail
	case len(r.Doubts) > 0:
		return Unproven
	default:
		return Pass
	}
}

// Has reports whether the check failed by a finding.
func (r Result) Has(finding reconnect.FindingName) bool {
	return slices.ContainsFunc(r.Failures, func(f Failure) bool { return f.Finding == finding })
}

// notRun is the reason why a game did not get as far as a fault, or nil.
func (r Result) notRun() error {
	if i := slices.IndexFunc(r.Failures, func(f Failure) bool { return f.Finding == "" }); i >= 0 {
		return notStarted(r.Failures[i].Text)
	}
	return nil
}

// toProve says what evidence would settle a promise.
func (r Result) toProve(promise reconnect.Promise) string {
	return cmp.Or(ToProve(r.Reports, promise), printPlaying)
}

// ToProve is a sentence on what would settle a promise that some reports leave unproven, or else empty.
func ToProve(reports []reconnect.Report, promise reconnect.Promise) string {
	for _, report := range reports {
		if wanted := diagnose.ToProve(report, promise); wanted != "" {
			return "Print or send " + wanted + "."
		}
	}
	return ""
}

func (r *Result) fail(finding reconnect.FindingName, format string, args ...any) {
	if failure := (Failure{finding, fmt.Sprintf(format, args...)}); !slices.Contains(r.Failures, failure) {
		r.Failures = append(r.Failures, failure)
	}
	if promise := diagnose.PromiseOf(finding); promise != "" {
		r.Promises.Set(promise, reconnect.Broken)
	}
}

func (r *Result) doubt(format string, args ...any) {
	r.Doubts = append(r.Doubts, fmt.Sprintf(format, args...))
}

// addPromises keeps, of each promise, the gravest standing so far.
func (r *Result) addPromises(promises reconnect.Promises) {
	gravity := []reconnect.Standing{"", reconnect.Kept, reconnect.Unproven, reconnect.Broken}
	for promise, standing := range promises.All() {
		if slices.Index(gravity, standing) > slices.Index(gravity, r.Promises.Of(promise)) {
			r.Promises.Set(promise, standing)
		}
	}
}

// add takes in the result of one player.
func (r *Result) add(one Result, prefix string) {
	for _, failure := range one.Failures {
		r.fail(failure.Finding, "%s%s", prefix, failure.Text)
	}
	for _, doubt := range one.Doubts {
		r.doubt("%s%s", prefix, doubt)
	}
	for _, proved := range one.Proved {
		r.Proved = append(r.Proved, prefix+proved)
	}
	r.addPromises(one.Promises)
	r.Reports = append(r.Reports, one.Reports...)
}

// Allowance lets a known failure pass in CI. An empty Check or Finding stands for any.
type Allowance struct {
	Check   string                `json:"check,omitempty"`
	Finding reconnect.FindingName `json:"finding,omitempty"`
	Why     string                `json:"why"`
}

// Concerns reports whether the allowance is for a check.
func (a Allowance) Concerns(check string) bool { return a.Check == "" || a.Check == check }

// Covers reports whether the allowance is for a failure. None is for a game that never got going.
func (a Allowance) Covers(check string, failure Failure) bool {
	return a.Concerns(check) && failure.Finding != "" && (a.Finding == "" || a.Finding == failure.Finding)
}

// Validate says what is wrong with an allowance, whatever checks there are.
func (a Allowance) Validate() error {
	names := []reconnect.FindingName{"", WitnessDisturbed}
	for _, rule := range diagnose.Rules() {
		names = append(names, rule.Name)
	}
	switch {
	case a.Check == "" && a.Finding == "":
		return invalid("an allowance names a check, a finding or both")
	case !slices.Contains(names, a.Finding):
		return invalid("there is no finding %.40q; a failure's line names its findings", a.Finding)
	case a.Why == "":
		return invalid("an allowance needs a why, which is shown with the failure")
	default:
		return nil
	}
}
