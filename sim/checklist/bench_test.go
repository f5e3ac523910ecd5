package checklist_test

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

func caseOf(t *testing.T, yaml []byte, game checklist.Game) checklist.Check {
	t.Helper()
	s, err := scenario.Parse(yaml)
	require.NoError(t, err)
	check, err := checklist.FromScenario(s, game)
	require.NoError(t, err)
	return check
}

func TestAReportBecomesACaseThatFailsUntilTheBugIsFixed(t *testing.T) {
	t.Parallel()
	// A game with no grace period to wait out keeps the test short.
	suiteOf := func(flags ...string) *checklist.Suite {
		suite := gameSuite("ws", flags...)
		suite.Terms.Grace = reconnect.Forever
		return suite
	}
	buggy := suiteOf("-bug", "doubles_news")
	report := runBuiltIn(t, buggy, "cut")[0].Reports[0]
	for i := range report.Timeline {
		report.Timeline[i].Fault = "" // as in the field
	}
	found, err := buggy.Bench(1).Reproduce(t.Context(), report, 1)
	require.NoError(t, err)
	require.True(t, found.Reproduced, found.Verdict)
	assert.Regexp(t, "the promise delivered broke in 1 of 1 runs, by messages_doubled", found.Verdict)

	saved := caseOf(t, []byte(found.YAML), buggy.Game())
	fixed := make(chan checklist.Result, 1)
	go func() {
		results, _ := suiteOf().Run(t.Context(), []checklist.Check{saved}, always, func(int, checklist.Result) {})
		fixed <- results[0]
	}()
	assert.True(t, run(t, buggy, saved)[0].Has(reconnect.FoundMessagesDoubled))
	result := <-fixed
	assert.Equal(t, checklist.Pass, result.Verdict(), story(result))
	assert.NotEmpty(t, result.Proved)
}

// scripted is a bench on which a check fails, at once, if a function says so.
func scripted(fails func(checklist.Check) bool) checklist.Bench {
	game := checklist.Game{Terms: reconnect.Terms{Grace: 30_000}, RunsClient: true}
	return checklist.Bench{Game: game, Width: 4, Run: func(_ context.Context, checks []checklist.Check, _ func(checklist.Failure) bool,
	) (results []checklist.Result, _ error) {
		for _, check := range checks {
			result := checklist.Result{Promises: reconnect.Promises{Playing: reconnect.Unproven}}
			if fails(check) {
				result.Failures = []checklist.Failure{{Finding: reconnect.FoundFrozenAfterResume}}
				result.Promises.Playing = reconnect.Broken
			}
			results = append(results, result)
		}
		return results, nil
	}}
}

func hasLateClose(check checklist.Check) bool {
	return slices.ContainsFunc(check.Parts, func(part checklist.Part) bool {
		return slices.ContainsFunc(part.Steps, func(step checklist.Step) bool { return step.Kind == fault.LateClose })
	})
}

func TestReproduceTriesOtherStagingsAndSaysWhatItCouldNotShow(t *testing.T) {
	gap := reconnect.Millis(3000)
	report := reconnect.Report{
		Summary: reconnect.Summary{Outcome: reconnect.OutcomeStuck, Gap: &gap}, Promises: reconnect.Promises{Playing: reconnect.Broken},
	}
	found, err := scripted(hasLateClose).Reproduce(t.Context(), report, 3)
	require.NoError(t, err)
	assert.Contains(t, found.Verdict, "after late_close for 3 s, the promise playing broke in 3 of 3 runs")

	found, err = scripted(func(checklist.Check) bool { return false }).Reproduce(t.Context(), report, 3)
	require.NoError(t, err)
	assert.False(t, found.Reproduced)
	assert.Contains(t, found.Verdict, "No run showed playing to be kept")
}

func TestExploreShrinksAndConfirms(t *testing.T) {
	search := checklist.Search{
		Seed: 1, Runs: 200, For: time.Hour, Players: 2, Known: func(checklist.Failure) bool { return false }, Progress: func(string) {},
	}
	bench := scripted(hasLateClose)
	explored, err := bench.Explore(t.Context(), search)
	require.NoError(t, err)
	require.NotNil(t, explored.Found)
	assert.Len(t, explored.Found.Scenario.Steps, 1)
	assert.Equal(t, 3, explored.Found.Confirmed)
	assert.True(t, hasLateClose(caseOf(t, explored.Found.Case(bench.Game).YAML(), bench.Game)))

	var failed atomic.Bool
	explored, err = scripted(func(checklist.Check) bool { return !failed.Swap(true) }).Explore(t.Context(), search)
	require.NoError(t, err)
	assert.Zero(t, explored.Found.Confirmed, "a failure that never comes again")

	search.Known = func(checklist.Failure) bool { return true }
	explored, err = bench.Explore(t.Context(), search)
	require.NoError(t, err)
	assert.Nil(t, explored.Found)
	assert.Equal(t, 200, explored.Runs)
}
