package kit_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/tuning"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/tune"
)

const latecomers = 20

// round is a run of the latecomers under one grace period.
type round struct {
	grace    int // milliseconds, as is Delay
	Delay    int
	Refusals []json.RawMessage
}

// name is the connection that tells the round's drops from the others.
func (r round) name() string { return fmt.Sprint("round", r.grace) }

// playRounds runs the same gaps under a short and a long grace period, each gap
// at least three quarters of a unit from both. On a machine so busy that a player
// misses their time by that much, it starts again with a longer unit.
func playRounds(t *testing.T, c *consoletest.Console, clients *program) [2]round {
	t.Helper()
	for unit := 800; ; unit *= 2 {
		rounds := [2]round{{grace: unit}, {grace: 3 * unit}}
		gaps := strings.Repeat(fmt.Sprintf(" %d %[1]d %d %[2]d %d", unit/4, 2*unit, 4*unit), latecomers/5)
		onTime := true
		for i := 0; i < len(rounds) && onTime; i++ {
			consoletest.Call[any](c.Client, "PATCH /sources/eu/policy", map[string]int{"grace_ms": rounds[i].grace})
			policy, err := c.Settings.Policy(t.Context(), "eu")
			require.NoError(t, err)
			consoletest.Until(t, "the room has the policy", func() bool {
				return strings.Count(c.Do("GET /sources/eu/policy/status", nil).Body, fmt.Sprintf(`"version":%d`, policy.Version)) == 2
			})
			require.NoError(t, json.Unmarshal([]byte(clients.ask(rounds[i].name()+gaps)), &rounds[i]))
			onTime = rounds[i].Delay < unit*3/4
		}
		if onTime {
			return rounds
		}
	}
}

func TestTheWhatIfPredictsTheExampleRoom(t *testing.T) {
	t.Parallel()
	c, clients := startRoom(t, "latecomers.mjs")
	rounds := playRounds(t, c, clients)
	game := c.As(settings.Reporter, "eu")
	whatIf := func(from round, grace int) tuning.View {
		return consoletest.Call[tuning.View](c.Client, fmt.Sprintf("GET /sources/eu/tuning?q=connection:%s&grace_ms=%d", from.name(), grace), nil)
	}
	actual := func(r round) tune.Rate { return tune.RateOf(latecomers-len(r.Refusals), latecomers) }
	require.Less(t, actual(rounds[0]).High, actual(rounds[1]).Value, "the grace period must matter")

	for i, round := range rounds {
		consoletest.Until(t, "every drop is captured", func() bool { return whatIf(round, round.grace).Drops == latecomers })

		// The room's own events show everyone who came back as saved, and Tune says why.
		blind := whatIf(round, round.grace)
		assert.Equal(t, tune.RateOf(actual(round).Count, actual(round).Count), blind.Share)
		assert.Contains(t, fmt.Sprint(blind.Caveats), "may be blind to late returns")

		for _, refusal := range round.Refusals {
			consoletest.Call[any](game, "POST /reports", refusal)
		}
		other := rounds[1-i]
		predicted := whatIf(round, other.grace).Share
		t.Logf("from %d ms to %d ms: predicted %s, actual %s", round.grace, other.grace, predicted, actual(other))
		assert.Equal(t, actual(other), predicted)
	}
}
