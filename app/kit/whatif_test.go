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
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// The same players return to two rooms with different grace periods, and each
// room's drops must predict the other's result. Every gap is 3 s from both limits.
func TestTheWhatIfPredictsTheExampleRoom(t *testing.T) {
	t.Parallel()
	const players = 30
	gaps := strings.TrimSpace(strings.Repeat("0.2 0.2 6 6 12 ", players/5))
	rooms := [2]struct {
		grace   int
		console *consoletest.Console
		clients *program
		actual  tune.Rate
	}{{grace: 3000}, {grace: 9000}}
	whatIf := func(c *consoletest.Console, grace int) tuning.View {
		return consoletest.Call[tuning.View](c.Client, fmt.Sprint("GET /sources/eu/tuning?grace_ms=", grace), nil)
	}

	for i := range rooms {
		room := &rooms[i]
		room.console, room.clients = startRoom(t, "latecomers.mjs")
		consoletest.Call[any](room.console.Client, "PATCH /sources/eu/policy", map[string]int{"grace_ms": room.grace})
		consoletest.Until(t, "the room has the policy", func() bool {
			return strings.Count(room.console.Do("GET /sources/eu/policy/status", nil).Body, `"version":1`) == 2
		})
		_, err := fmt.Fprintln(room.clients.stdin, gaps)
		require.NoError(t, err)
	}

	for i := range rooms {
		room := &rooms[i]
		var refusals []json.RawMessage
		require.NoError(t, json.Unmarshal([]byte(room.clients.line()), &refusals))
		room.actual = tune.RateOf(players-len(refusals), players)
		consoletest.Until(t, "every drop is captured", func() bool { return whatIf(room.console, room.grace).Drops == players })

		// The room's own events show everyone who came back as saved, and Tune says why.
		blind := whatIf(room.console, room.grace)
		assert.Equal(t, tune.RateOf(room.actual.Count, room.actual.Count), blind.Share)
		assert.Contains(t, fmt.Sprint(blind.Caveats), "may be blind to late returns")

		game := room.console.As(inbox.Reporter, "eu")
		for _, refusal := range refusals {
			consoletest.Call[any](game, "POST /reports", refusal)
		}
	}

	require.False(t, rooms[0].actual.Agrees(rooms[1].actual), "the grace period must matter")
	for i, room := range rooms {
		other := rooms[1-i]
		predicted := whatIf(room.console, other.grace).Share
		t.Logf("from %d ms to %d ms: predicted %s, actual %s", room.grace, other.grace, predicted, other.actual)
		assert.Equal(t, players, predicted.Of)
		assert.GreaterOrEqual(t, other.actual.Value, predicted.Low)
		assert.LessOrEqual(t, other.actual.Value, predicted.High)
	}
}
