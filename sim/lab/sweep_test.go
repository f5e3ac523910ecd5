package lab_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

func TestASweepFindsTheEdgeOfEachAxis(t *testing.T) {
	s, err := scenario.Parse([]byte("steps: [{at: 5s, player: ana, fault: cut}]"))
	require.NoError(t, err)
	const late, expired = reconnect.GraceExpired, reconnect.TokenExpired

	for axis, want := range map[lab.Axis][][]reconnect.Reason{
		lab.GraceAxis:         {{"", "", late}, {"", "", ""}},
		lab.TokenLifetimeAxis: {{"", expired, expired}, {"", "", ""}}, // the token is 5 s old at the drop
	} {
		rows, err := lab.Sweep(t.Context(), s, lab.Grid{
			Axis: axis, Gaps: []reconnect.Millis{2000, 9000, 11_000}, Values: []reconnect.Millis{10_000, 20_000},
		})
		require.NoError(t, err)
		got := make([][]reconnect.Reason, len(rows))
		for i, row := range rows {
			for _, cell := range row {
				got[i] = append(got[i], cell.Reason)
			}
		}
		assert.Equal(t, want, got, axis)
	}
}

func TestABotKeepsTryingThroughALongGracePeriod(t *testing.T) {
	const minute = 60_000
	s, err := scenario.Parse([]byte("{policy: {token_lifetime: 2h}, steps: [{at: 5s, player: ana, fault: cut}]}"))
	require.NoError(t, err)
	rows, err := lab.Sweep(t.Context(), s, lab.Grid{
		Axis: lab.GraceAxis, Gaps: []reconnect.Millis{44 * minute, 54 * minute}, Values: []reconnect.Millis{45 * minute, reconnect.Forever},
	})
	require.NoError(t, err)
	const resumed = reconnect.OutcomeResumed
	assert.Equal(t, []reconnect.Outcome{resumed, reconnect.OutcomeNeverReturned, resumed, resumed},
		[]reconnect.Outcome{rows[0][0].Outcome, rows[0][1].Outcome, rows[1][0].Outcome, rows[1][1].Outcome})
}

func TestACellIsTheWorstEndingOfThoseWhomTheGapStrikes(t *testing.T) {
	for struck, want := range map[string]reconnect.Outcome{"player: ana,": reconnect.OutcomeResumed, "": reconnect.OutcomeRefused} {
		s, err := scenario.Parse([]byte(`{players: [ana, ben], steps: [
  {at: 5s, ` + struck + ` fault: cut}, {at: 10s, player: ben, fault: cut, for: 20s}]}`))
		require.NoError(t, err)
		rows, err := lab.Sweep(t.Context(), s, lab.Grid{
			Axis: lab.GraceAxis, Gaps: []reconnect.Millis{1000}, Values: []reconnect.Millis{5000},
		})
		require.NoError(t, err)
		assert.Equal(t, want, rows[0][0].Outcome)
	}
}

func TestAVariationKeepsTheWrittenExpectationsThatStillHold(t *testing.T) {
	s, err := scenario.Parse([]byte(`{steps: [{at: 5s, player: ana, fault: cut, for: 40s}],
  expect: {ana: {outcome: refused, findings: [grace_expired], kept: [admitted]}}}`))
	require.NoError(t, err)
	s, err = lab.Variation{Gap: 2000}.AsCase(t.Context(), s)
	require.NoError(t, err)
	assert.Equal(t, scenario.Expectation{
		Outcome: reconnect.OutcomeResumed, Kept: []reconnect.Promise{reconnect.PromiseAdmitted},
	}, s.Expect["ana"])
}

func TestAScenarioWithNoGapCannotBeSwept(t *testing.T) {
	s, err := scenario.Parse([]byte("steps: [{at: 5s, player: ana, fault: kick}]"))
	require.NoError(t, err)
	_, err = lab.Sweep(t.Context(), s, lab.Grid{Axis: lab.GraceAxis, Gaps: []reconnect.Millis{1000}, Values: []reconnect.Millis{1000}})
	assert.ErrorContains(t, err, "no gap to vary")
}
