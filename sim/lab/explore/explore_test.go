package explore_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/lab/explore"
	"github.com/rejoin-console/rejoin/sim/scenario"
	"github.com/rejoin-console/rejoin/sim/session"
)

func TestTheCorrectServerBreaksNoRule(t *testing.T) {
	const runs = 200
	finished := 0
	failure, err := explore.Search(t.Context(), explore.Options{Runs: runs, Seed: 1, Progress: func(n int) { finished = n }})
	require.NoError(t, err)
	if failure != nil {
		t.Fatalf("%s: %s\n%s", failure.Broken, failure.Detail, failure.Scenario.YAML())
	}
	assert.Equal(t, runs, finished)
}

// The scenarios in testdata each broke a rule once, far into a search.
func TestHardRunsBreakNoRule(t *testing.T) {
	files, err := filepath.Glob("testdata/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		s, err := scenario.Parse(source)
		require.NoError(t, err)
		verdict, err := explore.Check(t.Context(), s)
		require.NoError(t, err)
		assert.Empty(t, verdict.Detail, s.Name)
	}
}

func TestEachPlantedBugIsFoundAndShrunk(t *testing.T) {
	broken := map[session.Bug]explore.Rule{
		session.KeepOldSession:       explore.OneSession,
		session.RefuseWhileConnected: explore.ResumeJudged,
		session.CloseByPlayer:        explore.HealthyKept,
		session.KeepGraceTimer:       explore.GraceKept,
		session.BurnTokenEarly:       explore.ResumeJudged,
		session.NoResume:             explore.ResumeJudged,
		session.RestoreHeldState:     explore.StateKept,
		session.RestoreLastSave:      explore.StateKept,
		session.ReplayTwice:          explore.StateKept,
		session.MissHeldSlot:         explore.ResumeJudged,
		session.NextFreeSeat:         explore.OwnSlot,
		session.NoGraceTimer:         explore.GraceKept,
		session.OversizedRestore:     explore.RestoreArrives,
		session.LoseEarlyInputs:      explore.InputsOnce,
		session.RepeatLastInput:      explore.InputsOnce,
		session.HoldOnOldClose:       explore.GraceKept,
		session.DeafAfterResume:      explore.InputsCount,
		session.KeepShield:           explore.GameHolds,
		session.SilentTakeover:       explore.ResumeJudged,
	}
	for _, bug := range session.Bugs() {
		t.Run(string(bug), func(t *testing.T) {
			failure, err := explore.Search(t.Context(), explore.Options{Runs: 200, Seed: 1, Bugs: []session.Bug{bug}})
			require.NoError(t, err)
			require.NotNil(t, failure)
			assert.Equal(t, broken[bug], failure.Broken)
			assert.LessOrEqual(t, len(failure.Scenario.Steps), 3)

			saved, err := scenario.Parse(failure.Scenario.YAML())
			require.NoError(t, err)
			replayed, err := explore.Check(t.Context(), saved)
			require.NoError(t, err)
			assert.Equal(t, failure.Detail, replayed.Detail)
		})
	}
}
