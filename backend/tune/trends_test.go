package tune_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/tune"
)

func found(name reconnect.FindingName, class reconnect.Class) func(*report) {
	return func(r *report) { r.Findings = []reconnect.Finding{{Name: name, Class: class}} }
}

var outage = found(reconnect.FoundServerFailure, reconnect.ClassOutage)

func TestTrendsFollowRatesAndCausesOverTime(t *testing.T) {
	later := at(noon.Add(59 * time.Minute))
	trends := tune.TrendsOf(population(
		times(4, back(2*second)),
		times(2, back(2*second), func(r *report) { r.Promises.Restored = reconnect.Kept }),
		times(2, back(20*second), found(reconnect.FoundStaleRestore, reconnect.ClassBug)),
		times(2, back(50*second)),
		times(1, gone(), later),
		times(2, back(second), later, func(r *report) { r.Cause = reconnect.Timeout }),
		times(3, gone(), later, outage),
		times(4, back(50*second), later, func(r *report) { r.Reason = reconnect.Kicked }),
		times(9, back(second), later, func(r *report) { r.Outcome = reconnect.OutcomeNoDrop }),
	))
	require.Len(t, trends.Periods, 60)
	assert.Equal(t, tune.Period{
		From: noon, Success: tune.RateOf(8, 10), CleanRestore: tune.RateOf(2, 4),
		Gaps: 10, GapP50: 2 * second, GapP90: 50 * second, GapP99: 50 * second,
		Ends: tune.Ends{Recovered: 8, Lost: 2},
	}, trends.Periods[0])
	assert.Equal(t, tune.Ends{Lost: 1, Timeout: 2, ServerFailure: 3, Removed: 4}, trends.Periods[59].Ends)
	assert.Equal(t, tune.RateOf(10, 12), trends.Overall.Success)
	assert.Empty(t, tune.TrendsOf(population()).Periods)
}

func TestASpikeInMatchTimeIsPointedOut(t *testing.T) {
	into := func(match millis) func(*report) { return func(r *report) { r.MatchTime = &match } }
	var thinning reports
	for s := range millis(600) {
		thinning = append(thinning, times(int(600-s)/100+1, back(second), into(s*second))...)
	}
	assert.Nil(t, tune.TrendsOf(population(thinning)).MatchTime.Spike)

	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		noise := make([]*tune.Drop, random.IntN(1000))
		for i := range noise {
			noise[i] = &tune.Drop{MatchTime: randomMillis(random, 600*second)}
		}
		require.Nil(t, tune.TrendsOf(tune.Population{Drops: slices.Values(noise)}).MatchTime.Spike, "seed %d", seed)
	}

	matchTime := tune.TrendsOf(population(thinning, times(130, back(second), into(303*second)))).MatchTime
	require.NotNil(t, matchTime.Spike)
	assert.Contains(t, matchTime.Spike.Text, "between 5 min and 5 min 10 s into the match")
}

func TestAlarms(t *testing.T) {
	earlier := at(noon.Add(-time.Hour))
	usual := times(1000, back(second), earlier)
	for name, test := range map[string]struct {
		drops []reports
		want  []tune.Rule
	}{
		"all is well":             {[]reports{usual, times(100, back(second))}, nil},
		"success falls":           {[]reports{usual, times(70, back(second)), times(30, back(90*second))}, []tune.Rule{tune.SuccessFalling}},
		"too few to tell":         {[]reports{usual, times(20, back(31*second))}, nil},
		"a fall too small":        {[]reports{usual, times(980, back(second)), times(20, back(90*second))}, nil},
		"a cluster past grace":    {[]reports{times(90, back(second)), times(10, back(31*second))}, []tune.Rule{tune.GraceCluster}},
		"a match drops":           {[]reports{times(3, gone(), outage)}, []tune.Rule{tune.MatchDropped}},
		"a match dropped earlier": {[]reports{times(3, gone(), outage, earlier)}, nil},
		"filed reports raise none": {
			[]reports{usual, times(100, back(31*second), outage, func(r *report) { r.Kind = reconnect.Filed })}, nil,
		},
	} {
		var got []tune.Rule
		for _, alarm := range tune.Alarms(population(test.drops...), 30*second, 0, noon.Add(time.Minute)) {
			if !alarm.FollowUp {
				got = append(got, alarm.Rule)
			}
		}
		assert.Equal(t, test.want, got, name)
	}
}

func TestARateCountsOnlyWhatIsShown(t *testing.T) {
	promised := func(promises reconnect.Promises) func(*report) { return func(r *report) { r.Promises = promises } }
	outcome := func(outcome reconnect.Outcome) func(*report) { return func(r *report) { r.Outcome = outcome } }
	drops := population(
		times(3, back(second), promised(reconnect.Promises{Playing: reconnect.Kept, Restored: reconnect.Unproven})),
		times(1, back(second), outcome(reconnect.OutcomeStuck), promised(reconnect.Promises{Playing: reconnect.Broken})),
		times(9, back(20*second), outcome(reconnect.OutcomeReturned)),
	)
	trends := tune.TrendsOf(drops)
	assert.Equal(t, tune.RateOf(3, 4), trends.Overall.Success)
	assert.Equal(t, 20*second, trends.Overall.GapP50)
	assert.Equal(t, "not shown", trends.Overall.CleanRestore.String())
	assert.Contains(t, trends.Promises,
		tune.PromiseRate{Promise: reconnect.PromiseRestored, Kept: tune.RateOf(0, 0), Unproven: 3})
	assert.Contains(t, trends.Promises, tune.PromiseRate{Promise: reconnect.PromisePlaying, Kept: tune.RateOf(3, 4)})
}

func TestTuningASourceThatHoldsSlotsForever(t *testing.T) {
	policy := reconnect.DefaultPolicy()
	policy.Grace = reconnect.Forever
	tuning := tune.Answer(population(times(100, back(20*second)), times(10, gone())), tune.Question{Policy: policy})
	assert.Equal(t, 100, tuning.Now.Saved)
	assert.Equal(t, 100*20*second, tuning.Now.IdleSlot)
	assert.Equal(t, second, tuning.Histogram[0].To)
	assert.Equal(t, 20*second, tuning.Advice[0].Terms.Grace)
}
