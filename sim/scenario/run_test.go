package scenario_test

import (
	"context"
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/scenario"
	"github.com/rejoin-console/rejoin/sim/session"
)

func oneFault(f fault.Fault) scenario.Scenario {
	return scenario.Scenario{Players: []string{"ana", "ben"}, Steps: []scenario.Step{{At: 5 * time.Second, Player: "ana", Fault: f}}}
}

func run(tb testing.TB, s scenario.Scenario) scenario.Result {
	tb.Helper()
	result, err := scenario.Run(tb.Context(), s)
	require.NoError(tb, err)
	return result
}

func builtins(tb testing.TB) []scenario.Builtin {
	tb.Helper()
	all, err := scenario.Builtins()
	require.NoError(tb, err)
	return all
}

func TestEveryBuiltinPasses(t *testing.T) {
	for _, builtin := range builtins(t) {
		result := run(t, builtin.Scenario)
		assert.Empty(t, result.Failures, builtin.ID)
		assert.Empty(t, result.Skipped, builtin.ID)
	}
}

func TestEachPlantedBugGivesItsFinding(t *testing.T) {
	all := builtins(t)
	for _, mistake := range session.Mistakes() {
		s := oneFault(mistake.ShownBy)
		s.Bugs = []session.Bug{mistake.Bug}
		assert.False(t, run(t, s).Passed(), "%s must fail a run that does not expect it", mistake.Bug)

		findings := []reconnect.FindingName{mistake.FoundAs}
		if mistake.Bug == session.HoldOnOldClose {
			findings = append(findings, reconnect.FoundSlotReleasedEarly) // when that hold runs out
		}
		s.Expect = map[string]scenario.Expectation{"ana": {Findings: findings}}
		assert.Empty(t, run(t, s).Failures, mistake.Bug)
		assert.True(t, slices.ContainsFunc(all, func(b scenario.Builtin) bool { return b.ID == string(mistake.Bug) }), mistake.Bug)
	}
}

func TestNoFaultShowsABugInTheCorrectServer(t *testing.T) {
	for _, kind := range fault.SimulatedKinds() {
		for _, length := range []time.Duration{2 * time.Second, 10 * time.Second, 45 * time.Second} {
			result := run(t, oneFault(fault.Fault{Kind: kind, For: length}))
			assert.Empty(t, result.Failures, "%s for %s", kind, length)
			slows := slices.Contains([]fault.Kind{fault.Lag, fault.Loss, fault.Throttle, fault.WeakSignal}, kind)
			healsUnnoticed := slows || length == 2*time.Second && (kind.Silences() || kind == fault.Tunnel)
			assert.Equal(t, healsUnnoticed, len(result.Reports) == 0, "%s for %s", kind, length)
		}
	}
}

func TestAFaultsLengthIsTheGap(t *testing.T) {
	for _, kind := range []fault.Kind{fault.Cut, fault.HalfOpen, fault.Blackhole, fault.Suspend} {
		for _, gap := range []reconnect.Millis{9123, 300_000} {
			reports := run(t, oneFault(fault.Fault{Kind: kind, For: gap.Duration()})).Reports
			require.Len(t, reports, 1, kind)
			assert.InDelta(t, int64(gap+50), int64(*reports[0].Gap), 50, kind)
		}
	}
}

func TestEachUnmetExpectationIsNamed(t *testing.T) {
	s := oneFault(fault.Fault{Kind: fault.Cut})
	s.Expect = map[string]scenario.Expectation{
		"ana": {Outcome: reconnect.OutcomeRefused, Reason: reconnect.Kicked, Findings: []reconnect.FindingName{reconnect.FoundGraceExpired}},
		"ben": {Outcome: reconnect.OutcomeResumed},
	}
	assert.Equal(t, []string{
		"ana: expected the outcome refused, got resumed",
		"ana: expected the reason kicked, got none",
		"ana: expected the finding grace_expired, which no report has",
		"ben: expected the outcome resumed, got no_drop",
	}, run(t, s).Failures)
}

func TestAStepThatFindsNoOneIsSaidToBeSkipped(t *testing.T) {
	s := oneFault(fault.Fault{Kind: fault.Kick})
	s.Steps = append(s.Steps, scenario.Step{At: 6 * time.Second, Player: "ana", Fault: fault.Fault{Kind: fault.Kick}})
	assert.Equal(t, []string{`{at: 6s, player: ana, fault: kick} was skipped: "ana" has no slot in a match`}, run(t, s).Skipped)
}

func TestASeedNamesARun(t *testing.T) {
	bytesOf := func(seed uint64) string {
		s, err := scenario.Parse([]byte(everyField))
		require.NoError(t, err)
		s.Seed = seed
		encoded, err := json.Marshal(run(t, s))
		require.NoError(t, err)
		return string(encoded)
	}
	first := bytesOf(1)
	assert.Equal(t, first, bytesOf(1))
	assert.NotEqual(t, first, bytesOf(2))
}

func TestARecordingShowsTheDuplicateComeAndGo(t *testing.T) {
	s := oneFault(fault.Fault{Kind: fault.HalfOpen})
	s.Bugs = []session.Bug{session.KeepOldSession}
	result, frames, err := scenario.Record(t.Context(), s)
	require.NoError(t, err)
	assert.Equal(t, reconnect.MillisOf(result.Duration), frames[len(frames)-1].At)

	var drawn []int
	var flagged []bool
	for _, frame := range frames {
		drawn = append(drawn, len(frame.Arena.Players))
		if frame.Players != nil {
			flagged = append(flagged, frame.Players[0].Duplicate)
		}
	}
	assert.Equal(t, []int{2, 3, 2}, slices.Compact(drawn))
	assert.Equal(t, []bool{false, true, false}, slices.Compact(flagged))
}

func TestARunStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := scenario.Run(ctx, oneFault(fault.Fault{Kind: fault.Cut}))
	assert.ErrorIs(t, err, context.Canceled)
}

func BenchmarkFourPlayerMatch(b *testing.B) {
	s := scenario.Scenario{
		Players: []string{"ana", "ben", "cleo", "dev"},
		Steps:   []scenario.Step{{At: 10 * time.Minute, Player: "ana", Fault: fault.Fault{Kind: fault.Cut}}},
	}
	var simulated time.Duration
	for b.Loop() {
		simulated += run(b, s).Duration
	}
	b.ReportMetric(float64(simulated)/float64(b.Elapsed()), "x-real-time")
}

func BenchmarkBuiltinSuite(b *testing.B) {
	for b.Loop() {
		for _, builtin := range builtins(b) {
			run(b, builtin.Scenario)
		}
	}
}
