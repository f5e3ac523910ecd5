package inbox_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/tune"
)

func TestAStoredPopulationGivesTheFiguresOfItsReports(t *testing.T) {
	in, random := newFixture(t), rand.New(rand.NewPCG(1, 1))
	figure := func() *reconnect.Millis {
		if random.IntN(6) == 0 {
			return nil
		}
		return new(reconnect.Millis(random.IntN(60_000)))
	}
	findings := [][]reconnect.Finding{
		{}, {}, {{Name: reconnect.FoundStaleRestore, Class: reconnect.ClassBug}}, {{Name: reconnect.FoundServerFailure, Class: reconnect.ClassOutage}},
	}
	reports := make([]reconnect.Report, 150)
	for i := range reports {
		reports[i] = reconnect.Report{
			ID: fmt.Sprint("capture-", i), Source: "eu", Findings: findings[random.IntN(len(findings))],
			Attributes: reconnect.Attributes{"ping_ms": float64(random.IntN(400)), "build": fmt.Sprint("v", random.IntN(3))},
			Policy:     reconnect.Terms{Grace: 20_000},
			Summary: reconnect.Summary{
				At: time.UnixMilli(random.Int64N(1e7)), Outcome: reconnect.Outcomes[random.IntN(4)],
				Reason: []reconnect.Reason{reconnect.GraceExpired, reconnect.Kicked}[random.IntN(2)],
				Cause:  []reconnect.Reason{reconnect.ConnectionLost, reconnect.Timeout}[random.IntN(2)],
				Gap:    figure(), Noticed: figure(), TokenAge: figure(), MatchTime: figure(),
			},
		}
	}
	_, err := in.data.Settings.EnsureSource(t.Context(), "eu")
	require.NoError(t, err)
	require.NoError(t, in.Capture(t.Context(), reports, nil))

	policy := tune.Proposal{Terms: reconnect.Terms{Grace: 9000}, When: tune.Audience{{"build": "V1"}}}.Onto(reconnect.DefaultPolicy())
	question := tune.Question{Policy: policy, Split: "ping_ms"}
	require.NoError(t, in.WithPopulation(t.Context(), search.Query{}, tune.NewLens(question.Split, policy), func(stored tune.Population) {
		want, wantErr := json.Marshal(tune.Answer(tune.PopulationOf(reports), question))
		got, gotErr := json.Marshal(tune.Answer(stored, question))
		require.NoError(t, errors.Join(wantErr, gotErr))
		assert.JSONEq(t, string(want), string(got))
		assert.Equal(t, tune.TrendsOf(tune.PopulationOf(reports)), tune.TrendsOf(stored))
	}))
}

func TestEqualitiesAreTheAttributesFixedToExactValues(t *testing.T) {
	q, err := search.Parse("connection:cellular -platform:ios region:eu,us ping_ms:100.. build:1.* outcome:refused sword", time.Now())
	require.NoError(t, err)
	assert.Equal(t, map[string][]string{"connection": {"cellular"}, "region": {"eu", "us"}}, q.Equalities())
}

func TestALateReturnThatOnlyTheClientSawCountsOnce(t *testing.T) {
	in, at, gap := newFixture(t), time.Now(), reconnect.Millis(40_000)
	_, err := in.data.Settings.EnsureSource(t.Context(), "eu")
	require.NoError(t, err)
	lost := reconnect.Summary{At: at, Outcome: reconnect.OutcomeNeverReturned}
	require.NoError(t, in.Capture(t.Context(), []reconnect.Report{
		{ID: "of-ana", Source: "eu", Player: "ana", Summary: lost}, {ID: "of-ben", Source: "eu", Player: "ben", Summary: lost},
	}, nil))
	for _, player := range []string{"ana", "ana", "a stranger"} {
		_, err = in.Add(t.Context(), reconnect.Report{Source: "eu", Player: player, Summary: reconnect.Summary{
			At: at, Outcome: reconnect.OutcomeRefused, Reason: reconnect.GraceExpired, Gap: &gap,
		}})
		require.NoError(t, err)
	}
	require.NoError(t, in.WithPopulation(t.Context(), search.Query{}, &tune.Lens{}, func(drops tune.Population) {
		got := tune.Answer(drops, tune.Question{Policy: reconnect.DefaultPolicy(), Grace: &gap})
		assert.Equal(t, []int{2, 1, 0, 1}, []int{got.Drops, got.Returned, got.Now.Saved, got.Saved})
	}))
}
