package lab_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/tune"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/scenario"
	"github.com/rejoin-console/rejoin/sim/session"
)

func findingNames(report reconnect.Report) []reconnect.FindingName {
	return scenario.Observed([]reconnect.Report{report}).Findings
}

func reproduce(t *testing.T, filed string) lab.Reproduction {
	t.Helper()
	report, err := ingest.Report([]byte(filed))
	require.NoError(t, err)
	found, err := lab.Reproduce(t.Context(), diagnose.Diagnose(report))
	require.NoError(t, err)
	return found
}

func TestACaptureFromTheSimulationReproducesWithItsOwnFindings(t *testing.T) {
	builtins, err := scenario.Builtins()
	require.NoError(t, err)
	for _, builtin := range builtins {
		t.Run(builtin.ID, func(t *testing.T) {
			t.Parallel()
			result, err := scenario.Run(t.Context(), builtin.Scenario)
			require.NoError(t, err)
			for _, capture := range result.Reports[:min(len(result.Reports), 2)] {
				found, err := lab.Reproduce(t.Context(), capture)
				require.NoError(t, err)
				require.True(t, found.Reproduced, found.Verdict)
				assert.Equal(t, findingNames(capture), findingNames(*found.Replay))
				if reconnect.HasClass(capture.Findings, reconnect.ClassBug) {
					assert.Equal(t, builtin.Bugs, found.Bugs)
				}

				saved, err := scenario.Parse([]byte(found.YAML))
				require.NoError(t, err)
				rerun, err := scenario.Run(t.Context(), saved)
				require.NoError(t, err)
				broken := capture.Promises.With(reconnect.Broken)
				assert.Equal(t, len(broken) == 0, rerun.Passed(), "a case fails while it breaks %v: %v", broken, rerun.Failures)
				if len(saved.Bugs) > 0 {
					saved.Bugs = nil
					rerun, err = scenario.Run(t.Context(), saved)
					require.NoError(t, err)
					assert.Empty(t, rerun.Failures, "without the mistake")
				}
			}
		})
	}
}

func TestAResumeAndALateCloseReproduceAsAKeptSession(t *testing.T) {
	found := reproduce(t, `{"player": "p-1042", "timeline": [
		{"at": "2027-01-02T10:00:00Z", "step": "joined", "session": "s1"},
		{"at": "2027-01-02T10:01:00Z", "step": "dropped", "session": "s1"},
		{"at": "2027-01-02T10:01:03Z", "step": "accepted", "session": "s2"},
		{"at": "2027-01-02T10:01:08Z", "step": "closed", "session": "s1", "reason": "timeout"}]}`)

	assert.Equal(t, []session.Bug{session.KeepOldSession}, found.Bugs)
	assert.Equal(t, "Reproduced on the model server when it keeps the old session until its timeout; "+
		"without that mistake it resumes cleanly.", found.Verdict)
	assert.Empty(t, found.Servers[0].Bugs)
	assert.NotContains(t, found.YAML, "p-1042")
}

func TestTwoJoinsAndALateCloseReproduceAsAGhostBesideANewPlayer(t *testing.T) {
	found := reproduce(t, `{"timeline": [
		{"at": "2027-01-02T10:00:00Z", "step": "joined", "session": "s1"},
		{"at": "2027-01-02T10:01:00Z", "step": "joined", "session": "s2"},
		{"at": "2027-01-02T10:01:30Z", "step": "closed", "session": "s1"}]}`)

	require.True(t, found.Reproduced, found.Verdict)
	assert.Equal(t, []session.Bug{session.KeepOldSession, session.NoResume}, found.Bugs)
	assert.Contains(t, found.YAML, "{at: 5s, player: ana, fault: half_open, for: 2s}")
}

func TestASummaryAloneReproducesWithItsGapAndPolicy(t *testing.T) {
	for filed, finding := range map[string]reconnect.FindingName{
		`{"outcome": "refused", "reason": "grace_expired", "gap_ms": 21000, "policy": {"grace_ms": 20000}}`: reconnect.FoundGraceExpired,
		`{"outcome": "refused", "reason": "token_expired", "gap_ms": 21000, "token_age_ms": 110000,
		  "policy": {"grace_ms": 30000, "token_lifetime_ms": 120000}}`: reconnect.FoundTokenTooShort,
	} {
		found := reproduce(t, filed)
		require.True(t, found.Reproduced, found.Verdict)
		assert.Empty(t, found.Bugs)
		assert.Equal(t, []reconnect.FindingName{finding}, findingNames(*found.Replay))
		assert.EqualValues(t, 21_000, *found.Replay.Gap)
		assert.Contains(t, found.YAML, "fault: cut")
	}
}

func TestAReplayUnderAnotherLifetimeAgreesWithTuning(t *testing.T) {
	const minute, day reconnect.Millis = 60_000, 24 * 3_600_000
	const expired, resumed = `"outcome": "refused", "reason": "token_expired"`, `"outcome": "resumed"`
	for _, c := range []struct {
		ending        string
		age, lifetime reconnect.Millis
	}{
		{expired, 110_000, 2 * minute},
		{expired, 590_000, 10 * minute},
		{expired, 590_000, 0},
		{expired, 30_000, 0},
		{expired, 11 * minute, 10 * minute},
		{expired, day - 10_000, day},
		{resumed, 20 * minute, 60 * minute},
	} {
		filed := fmt.Sprintf(`{%s, "gap_ms": 21000, "token_age_ms": %d, "policy": {"grace_ms": 30000, "token_lifetime_ms": %d}}`,
			c.ending, c.age, c.lifetime)
		found := reproduce(t, filed)
		require.True(t, found.Reproduced, "%s: %s", filed, found.Verdict)
		assert.Equal(t, c.age, *found.Replay.TokenAge, filed)
		s, err := scenario.Parse([]byte(found.YAML))
		require.NoError(t, err)

		report, err := ingest.Report([]byte(filed))
		require.NoError(t, err)
		past := tune.PopulationOf([]reconnect.Report{diagnose.Diagnose(report)})
		for _, lifetime := range []reconnect.Millis{c.age + 20_000, c.age + 22_000, 60 * minute, 2 * day} {
			predicted := tune.Answer(past, tune.Question{Policy: reconnect.Policy{Terms: s.Terms()}, TokenLifetime: &lifetime})
			varied, err := lab.Variation{Policy: reconnect.Terms{TokenLifetime: lifetime}}.Apply(s)
			require.NoError(t, err)
			result, err := scenario.Run(t.Context(), varied)
			require.NoError(t, err)
			resumes := scenario.Observed(result.Reports).Outcome == reconnect.OutcomeResumed
			assert.Equal(t, predicted.Saved == 1, resumes, "%s under %s", filed, lifetime)
		}
	}
}

func TestItSaysSoWhenNoServerGivesTheFindings(t *testing.T) {
	found := reproduce(t, `{"outcome": "refused", "reason": "region_locked", "gap_ms": 3000}`)
	assert.False(t, found.Reproduced)
	assert.True(t, strings.HasPrefix(found.Verdict, "Not reproduced"), found.Verdict)
}

func TestAMessageAloneIsRefused(t *testing.T) {
	_, err := lab.Reproduce(t.Context(), diagnose.Diagnose(reconnect.Report{Message: "I lost my sword"}))
	assert.ErrorIs(t, err, reconnect.ErrInvalid)
}
