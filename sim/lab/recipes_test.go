package lab_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

func TestEachRecipeShowsWhatItSays(t *testing.T) {
	t.Parallel()
	want := []string{
		"resumed []", "refused [grace_expired]", "resumed [duplicate_session]",
		"refused [token_too_short]", "resumed [stale_restore]", "refused [server_failure]",
	}
	for _, terms := range []reconnect.Terms{reconnect.DefaultPolicy().Terms, {Grace: 8_000, HeartbeatTimeout: 20_000}} {
		var got []string
		for _, recipe := range lab.Recipes(terms) {
			step := scenario.Step{At: 3 * time.Second, Player: "ana", Fault: fault.Fault{Kind: recipe.Fault, For: recipe.For.Duration()}}
			result, err := scenario.Run(t.Context(), scenario.Scenario{Policy: terms, Bugs: recipe.Bugs, Steps: []scenario.Step{step}})
			require.NoError(t, err)
			observed := scenario.Observed(result.Reports)
			got = append(got, fmt.Sprint(observed.Outcome, " ", observed.Findings))
		}
		assert.Equal(t, want, got, terms)
	}
}
