package tune

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Change is a step from one policy to the next.
type Change struct {
	At            time.Time
	Before, After reconnect.Policy
}

// Summary spells the change, as in "grace period 30 s to 45 s for platform ios".
func (c Change) Summary() string {
	parts := differences(c.Before.Terms, c.After.Terms)
	var steps []string
	audiences := map[string][]string{}
	for _, override := range slices.Concat(c.Before.Overrides, c.After.Overrides) {
		if termsFor(c.Before, override.When) == termsFor(c.After, override.When) {
			continue
		}
		player := PlayerWith(override.When)
		for _, step := range differences(c.Before.For(player), c.After.For(player)) {
			if audiences[step] == nil {
				steps = append(steps, step)
			}
			if !slices.Contains(audiences[step], override.Audience()) {
				audiences[step] = append(audiences[step], override.Audience())
			}
		}
	}
	for _, step := range steps {
		parts = append(parts, step+" for "+strings.Join(audiences[step], " or "))
	}
	return cmp.Or(strings.Join(parts, ", "), "no value changes")
}

func differences(before, after reconnect.Terms) (parts []string) {
	note := func(term string, was, is any) {
		if was != is {
			parts = append(parts, fmt.Sprintf("%s %s to %s", term, was, is))
		}
	}
	note("grace period", before.Grace, after.Grace)
	note("token lifetime", before.TokenLifetime, after.TokenLifetime)
	note("token renewal", before.TokenRenew, after.TokenRenew)
	note("heartbeat timeout", before.HeartbeatTimeout, after.HeartbeatTimeout)
	note("while away", before.WhileAway, after.WhileAway)
	return parts
}

// limitChanges is the limits of each cohort on both sides of a change.
type limitChanges []struct {
	before, after Limits
	changed       bool // in any term, not only a limit
}

func limitChangesOf(change Change, cohorts []reconnect.Attributes) limitChanges {
	r := make(limitChanges, len(cohorts))
	for i, cohort := range cohorts {
		before, after := change.Before.For(cohort), change.After.For(cohort)
		r[i].before, r[i].after, r[i].changed = LimitsOf(before), LimitsOf(after), before != after
	}
	return r
}

func (r limitChanges) affects(drop *Drop) bool { return r[drop.Cohort].changed }

// Impact is what a change would do, with every override taken into account.
type Impact struct {
	Affected Rate `json:"affected" doc:"The drops whose terms it changes, of all that a policy can change."`
	Comparison
	Split *Split `json:"split,omitempty" doc:"Who the affected are."`
}

// Preview finds everyone whom a change affects, and splits them by an attribute
// unless that is "".
func Preview(population Population, change Change, split string) Impact {
	drops, _ := population.measured()
	limitChanges := limitChangesOf(change, population.Cohorts)
	byCohort := make([]Comparison, len(population.Cohorts))
	counted := 0
	for drop := range drops {
		if drop.exclusion() != "" {
			continue
		}
		counted++
		if limits := limitChanges[drop.Cohort]; limitChanges.affects(drop) {
			byCohort[drop.Cohort].add(drop, limits.before, limits.after)
		}
	}
	impact := Impact{Comparison: sum(byCohort)}
	impact.Affected = RateOf(impact.Now.Drops, counted)
	if split != "" {
		impact.Split = splitOf(split, population.Cohorts, byCohort)
	}
	return impact
}

// Verdict says whether a change did what the what-if said it would.
type Verdict string

// The verdicts.
const (
	Waiting      Verdict = "waiting"       // too few returns since
	NoPrediction Verdict = "no_prediction" // too few returns before
	AsPredicted  Verdict = "as_predicted"  // the intervals overlap
	Better       Verdict = "better"
	Worse        Verdict = "worse"
)

// Result sets a change's prediction against what followed. Each rate is of the
// returning players whose terms it changed.
type Result struct {
	Before    Rate    `json:"before" doc:"The earlier drops under the old policy."`
	Predicted Rate    `json:"predicted" doc:"The earlier drops under the new policy."`
	Actual    Rate    `json:"actual" doc:"Those who did resume, until the next change."`
	Verdict   Verdict `json:"verdict" enum:"waiting,no_prediction,as_predicted,better,worse"`
}

// Verify gives a result for each change. They must be in order of time.
func Verify(population Population, changes []Change) []Result {
	if len(changes) == 0 {
		return nil
	}
	type check struct {
		limitChanges
		at             Millis
		earlier        Comparison
		resumed, since int
	}
	checks := make([]check, len(changes))
	for i, change := range changes {
		checks[i] = check{limitChanges: limitChangesOf(change, population.Cohorts), at: sinceEpoch(change.At)}
	}
	drops, _ := population.measured()
	for drop := range drops {
		if drop.exclusion() != "" || !drop.returned() {
			continue
		}
		// The drop predicts every later change, and tests the last one before it.
		i := len(changes) - 1
		for ; i >= 0 && drop.At < checks[i].at; i-- {
			if t := &checks[i]; t.affects(drop) {
				t.earlier.add(drop, t.limitChanges[drop.Cohort].before, t.limitChanges[drop.Cohort].after)
			}
		}
		if i >= 0 && checks[i].affects(drop) && !drop.undecided() {
			checks[i].since++
			if drop.resumed() {
				checks[i].resumed++
			}
		}
	}
	results := make([]Result, len(changes))
	for i, t := range checks {
		earlier := t.earlier.rated()
		actual := RateOf(t.resumed, t.since)
		results[i] = Result{earlier.Now.Share, earlier.Proposed.Share, actual, verdictOn(earlier.Proposed.Share, actual)}
	}
	return results
}

func verdictOn(predicted, actual Rate) Verdict {
	switch {
	case predicted.Of < smallestSample:
		return NoPrediction
	case actual.Of < smallestSample:
		return Waiting
	case predicted.Agrees(actual):
		return AsPredicted
	case actual.Value > predicted.Value:
		return Better
	default:
		return Worse
	}
}
