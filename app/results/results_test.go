package results_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/results"
	"github.com/rejoin-console/rejoin/app/ticket"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
)

var allow = []checklist.Allowance{{Check: "half_open", Finding: reconnect.FoundDuplicateSession, Why: "known"}}

func result(name string, findings ...reconnect.FindingName) checklist.Result {
	r := checklist.Result{Name: name, Took: time.Second}
	for _, finding := range findings {
		r.Failures = append(r.Failures, checklist.Failure{Finding: finding, Text: "It broke."})
	}
	return r
}

func doubted(r checklist.Result) checklist.Result {
	r.Doubts = []string{"Print a line."}
	return r
}

func TestAnAllowanceCoversOnlyWhatItNames(t *testing.T) {
	known := result("half_open", reconnect.FoundDuplicateSession)
	for _, row := range []struct {
		run      checklist.Result
		label    string
		unneeded bool
	}{
		{known, "ALLOWED", false},
		{doubted(known), "UNPROVEN", false},
		{result("half_open", reconnect.FoundDuplicateSession, reconnect.FoundWrongSlot), "FAIL", false},
		{result("cut", reconnect.FoundDuplicateSession), "FAIL", false},
		{result("half_open", ""), "FAIL", false}, // the game did not start
		{doubted(result("half_open")), "UNPROVEN", false},
		{result("half_open"), "PASS", true},
	} {
		runs := []checklist.Result{row.run}
		item := results.OfCheck(runs, allow)
		assert.Equal(t, row.label, item.Label(), row.run)
		assert.Equal(t, row.label == "PASS", item.Passed, row.run)
		assert.Equal(t, row.unneeded, len(results.Unneeded(allow, runs, true)) == 1, row.run)
	}
}

func TestARepeatedCheckCountsItsWorstRun(t *testing.T) {
	item := results.OfCheck([]checklist.Result{result("cut"), result("cut", reconnect.FoundWrongSlot), doubted(result("cut"))}, nil)
	assert.Regexp(t, `^FAIL +cut +1 s  wrong_slot \(varies: pass, fail, unproven\)$`, item.Line())
}

func mixed() (all results.Results) {
	failed := result("../cut", reconnect.FoundGameAssertion)
	failed.Reports = []reconnect.Report{{Player: "ana"}}
	failed.Outputs = []checklist.Output{{Program: "client", Lines: []string{"``` <b>\x1b[2J"}}}
	for _, run := range []checklist.Result{
		result("blackhole"), failed, doubted(result("lose_reply")), result("half_open", reconnect.FoundDuplicateSession),
	} {
		all.Items = append(all.Items, results.OfCheck([]checklist.Result{run}, allow))
	}
	return all
}

func TestEveryFormTellsTheVerdictsApart(t *testing.T) {
	const tally = "1 of 4 passed, 1 failed, 1 failed as allowed, 1 unproven."
	var text, junit strings.Builder
	mixed().Conclude(&text)
	assert.Contains(t, text.String(), tally)
	assert.Contains(t, text.String(), "Allowed: known")
	assert.Contains(t, text.String(), `<b>\x1b[2J`)

	require.NoError(t, mixed().WriteJUnit(&junit, "suite"))
	assert.Contains(t, junit.String(), `tests="4" failures="1" skipped="2"`)
	assert.Contains(t, junit.String(), `<skipped message="unproven: Print a line."`)

	page := ticket.Results("suite", mixed())
	assert.Contains(t, page, tally)
	assert.Contains(t, page, "| `lose_reply` | **UNPROVEN** |")
	assert.Contains(t, page, "````text\n", "output cannot close its own block")
}

func TestAFailureIsKeptUntilItsCheckPasses(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "kept")
	files, err := mixed().Keep(folder)
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(folder, "-cut.reports.json")}, files)
	assert.FileExists(t, filepath.Join(folder, "-cut.output.log"))

	_, err = results.Results{Items: []results.Item{{Name: "../cut", Passed: true}}}.Keep(folder)
	require.NoError(t, err)
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Empty(t, left)
}
