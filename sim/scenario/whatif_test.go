package scenario_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/tune"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

// playPopulation plays the same matches under any terms. Each player drops once,
// at any age of their token, for a log-normal time around 15 s.
func playPopulation(t *testing.T, terms reconnect.Terms) (reports []reconnect.Report) {
	t.Helper()
	const matches, players = 8, 10
	random := rand.New(rand.NewPCG(7, 7))
	kinds := []fault.Kind{fault.Cut, fault.HalfOpen, fault.Blackhole, fault.Suspend}
	for match := range uint64(matches) {
		s := scenario.Scenario{Seed: match, Policy: terms}
		for player := range players {
			away := min(15*math.Exp(random.NormFloat64()), 90)
			s.Steps = append(s.Steps, scenario.Step{
				At: time.Second + time.Duration(random.IntN(30_000))*time.Millisecond, Player: fmt.Sprint("p", player),
				Fault: fault.Fault{Kind: kinds[random.IntN(len(kinds))], For: time.Duration(away*1000) * time.Millisecond},
			})
		}
		result, err := scenario.Run(t.Context(), s)
		require.NoError(t, err)
		require.Empty(t, result.Failures)
		reports = append(reports, result.Reports...)
	}
	return reports
}

// observed reads what happened from the timelines, with no help from the what-if.
func observed(reports []reconnect.Report) (resumed int, idle reconnect.Millis) {
	for _, report := range reports {
		if report.Outcome == reconnect.OutcomeResumed {
			resumed++
		}
		var heldAt time.Time
		for _, event := range report.Timeline {
			switch {
			case event.Step == reconnect.Held:
				heldAt = event.At
			case !heldAt.IsZero() && (event.Step == reconnect.Accepted || event.Step == reconnect.Released):
				idle, heldAt = idle+reconnect.Between(heldAt, event.At), time.Time{}
			}
		}
	}
	return resumed, idle
}

func TestTheWhatIfPredictsARerunUnderOtherLimits(t *testing.T) {
	before := reconnect.Terms{Grace: 25_000, TokenLifetime: 50_000, TokenRenew: 30_000}.Or(reconnect.DefaultPolicy().Terms)
	past := tune.PopulationOf(playPopulation(t, before))

	for name, change := range map[string]reconnect.Terms{
		"a shorter grace period":   {Grace: 8_000},
		"a longer grace period":    {Grace: 50_000},
		"a shorter token lifetime": {TokenLifetime: 35_000},
		"a longer token lifetime":  {TokenLifetime: 120_000},
	} {
		t.Run(name, func(t *testing.T) {
			after := change.Or(before)
			predicted := tune.Answer(past, tune.Question{
				Policy: reconnect.Policy{Terms: before}, Grace: &after.Grace, TokenLifetime: &after.TokenLifetime,
			})
			rerun := playPopulation(t, after)
			resumed, idle := observed(rerun)
			actual := tune.RateOf(resumed, len(rerun))
			t.Logf("was %s, predicted %s, actual %s; idle %s, actual %s", predicted.Now.Share, predicted.Share, actual, predicted.IdleSlot, idle)

			require.NotEqual(t, predicted.Now.Saved, predicted.Saved, "the change must matter")
			assert.GreaterOrEqual(t, actual.Value, predicted.Share.Low)
			assert.LessOrEqual(t, actual.Value, predicted.Share.High)
			assert.InDelta(t, predicted.Saved, resumed, 1, "the same drops should do far better than the interval")
			assert.InEpsilon(t, float64(predicted.IdleSlot), float64(idle), 0.01)
		})
	}
}
