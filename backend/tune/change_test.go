package tune_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/tune"
)

var cellular, wifi = having("connection", "cellular"), having("connection", "wifi")

func longerOnCellular() reconnect.Policy {
	policy := reconnect.DefaultPolicy()
	policy.Overrides = []reconnect.Override{{When: map[string]string{"connection": "cellular"}, Terms: reconnect.Terms{Grace: 60 * second}}}
	return policy
}

func TestPreviewFindsEveryoneAChangeAffects(t *testing.T) {
	drops := population(times(10, back(40*second), cellular), times(30, back(40*second), wifi))

	override := tune.Preview(drops, tune.Change{Before: reconnect.DefaultPolicy(), After: longerOnCellular()}, "")
	assert.Equal(t, tune.RateOf(10, 40), override.Affected)
	assert.Equal(t, [2]int{0, 10}, [2]int{override.Now.Saved, override.Proposed.Saved})

	after := longerOnCellular()
	after.Grace = 45 * second
	general := tune.Preview(drops, tune.Change{Before: longerOnCellular(), After: after}, "connection")
	assert.Equal(t, tune.RateOf(30, 40), general.Affected, "the override shields its players")
	require.Len(t, general.Split.Groups, 1)
	assert.Equal(t, "wifi", general.Split.Groups[0].Value)
}

func TestVerifySetsPredictedAgainstActual(t *testing.T) {
	changed, reverted := noon.Add(time.Hour), noon.Add(2*time.Hour)
	changes := []tune.Change{
		{At: changed, Before: reconnect.DefaultPolicy(), After: longerOnCellular()},
		{At: reverted, Before: longerOnCellular(), After: reconnect.DefaultPolicy()},
	}
	resumed := func(r *report) { r.Outcome, r.Reason = reconnect.OutcomeResumed, "" }
	earlier := []reports{times(50, back(second), cellular), times(40, back(40*second), cellular), times(10, back(90*second), cellular)}
	bystanders := times(500, back(40*second), wifi, at(changed))

	for verdict, since := range map[tune.Verdict][2]int{
		tune.Waiting: {9, 1}, tune.AsPredicted: {88, 12}, tune.Worse: {50, 50}, tune.Better: {500, 0},
	} {
		results := tune.Verify(population(append(earlier, bystanders,
			times(since[0], back(40*second), cellular, resumed, at(changed)),
			times(since[1], back(90*second), cellular, at(changed)),
			times(7, back(40*second), cellular, at(reverted)),
		)...), changes)
		assert.Equal(t, tune.Result{
			Before: tune.RateOf(50, 100), Predicted: tune.RateOf(90, 100),
			Actual: tune.RateOf(since[0], since[0]+since[1]), Verdict: verdict,
		}, results[0])
		assert.Equal(t, tune.RateOf(0, 7), results[1].Actual)
	}
	assert.Equal(t, tune.NoPrediction, tune.Verify(population(bystanders), changes)[0].Verdict)
}

func TestSummarySpellsAChange(t *testing.T) {
	after := longerOnCellular()
	after.HeartbeatTimeout = 10 * second
	assert.Equal(t, "grace period 60 s to 30 s for connection cellular",
		tune.Change{Before: longerOnCellular(), After: reconnect.DefaultPolicy()}.Summary())
	assert.Equal(t, "heartbeat timeout 8 s to 10 s", tune.Change{Before: longerOnCellular(), After: after}.Summary())
}
