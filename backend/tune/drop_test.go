package tune_test

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/tune"
)

type (
	report  = reconnect.Report
	reports = []reconnect.Report
	millis  = reconnect.Millis
)

const second millis = 1000

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

// back is a capture of a player who came back after a gap, to a server with the
// default policy that noticed at once.
func back(gap millis) report {
	r := report{Kind: reconnect.Capture, Policy: reconnect.DefaultPolicy().Terms, Summary: reconnect.Summary{
		At: noon, Outcome: reconnect.OutcomeResumed, Gap: &gap, Noticed: new(millis), TokenAge: new(10 * second),
	}}
	if gap > r.Policy.Grace {
		r.Outcome, r.Reason = reconnect.OutcomeRefused, reconnect.GraceExpired
	}
	return r
}

func gone() report {
	return report{Kind: reconnect.Capture, Summary: reconnect.Summary{At: noon, Outcome: reconnect.OutcomeNeverReturned}}
}

// times repeats a report, after some edits.
func times(n int, r report, edits ...func(*report)) reports {
	for _, edit := range edits {
		edit(&r)
	}
	return slices.Repeat(reports{r}, n)
}

func at(t time.Time) func(*report) { return func(r *report) { r.At = t } }

func having(name string, value any) func(*report) {
	return func(r *report) { r.Attributes = reconnect.Attributes{name: value} }
}

func population(groups ...reports) tune.Population {
	return tune.PopulationOf(slices.Concat(groups...))
}

func ask(question tune.Question, groups ...reports) tune.Tuning {
	question.Policy.Terms = question.Policy.Or(reconnect.DefaultPolicy().Terms)
	return tune.Answer(population(groups...), question)
}
