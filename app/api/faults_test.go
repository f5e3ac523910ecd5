package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/sim/lab"
)

func withOneBot(t *testing.T) (*consoletest.Console, reconnect.Player) {
	t.Helper()
	c := consoletest.Start(t, func(options *console.Options) { options.Bots = 1 })
	return c, firstPlayer(t, c, "status=connected")
}

func firstPlayer(t *testing.T, c *consoletest.Console, query string) reconnect.Player {
	t.Helper()
	var players []reconnect.Player
	consoletest.Until(t, "a player has "+query, func() bool {
		players = consoletest.Call[consoletest.List[reconnect.Player]](c.Client, "GET /sources/sim/players?"+query, nil).Items
		return len(players) > 0
	})
	return players[0]
}

func TestAPlantedBugAndAFaultMakeADuplicate(t *testing.T) {
	t.Parallel()
	c, bot := withOneBot(t)
	tester := c.As(settings.Tester, "")
	consoletest.Call[any](c.Client, patchPolicy, `{"heartbeat_timeout_ms": 600000}`)
	consoletest.Call[any](tester, "PUT /sources/sim/matches/m-1/bugs", `{"bugs": ["keep_old_session"]}`)
	consoletest.Call[any](tester, "POST /sources/sim/faults", map[string]any{"match": "m-1", "fault": "half_open", "for_ms": 100})

	assert.Equal(t, bot.ID, firstPlayer(t, c, "duplicate=true").ID)
	actions := consoletest.Call[consoletest.List[activity.Action]](c.Client, "GET /sources/sim/actions", nil).Items
	require.Len(t, actions, 2)
	assert.Equal(t, []string{bot.Match, bot.Match}, []string{actions[0].Match, actions[1].Match}, "the full name is recorded")
	assert.Equal(t, []string{"tester", "half_open for 100 ms"}, []string{actions[0].Author, actions[0].What})
}

func TestRecipesFitThePlayersOverride(t *testing.T) {
	t.Parallel()
	c, bot := withOneBot(t)
	consoletest.Call[any](c.Client, patchPolicy, `{"overrides": [{"when": {"network": "wired"}, "grace_ms": 60000}]}`)
	for player, want := range map[string]reconnect.Millis{"": 28_000, bot.ID: 58_000} {
		recipes := consoletest.Call[consoletest.List[lab.Recipe]](c.Client, "GET /sources/sim/recipes?player="+player, nil)
		assert.Equal(t, want, recipes.Items[0].For)
	}
}

func TestABadFaultIsNamed(t *testing.T) {
	t.Parallel()
	c, bot := withOneBot(t)
	c.As(settings.Server, "eu")
	for _, row := range []struct {
		source string
		body   map[string]any
		status int
		cause  string
	}{
		{"sim", map[string]any{"fault": "cut"}, http.StatusUnprocessableEntity, "either a player or a match"},
		{"sim", map[string]any{"fault": "snip", "player": bot.ID}, http.StatusUnprocessableEntity, "choose from cut"},
		{"sim", map[string]any{"fault": "cut", "player": bot.ID, "for_ms": -1}, http.StatusUnprocessableEntity, "for_ms"},
		{"sim", map[string]any{"fault": "cut", "player": "nobody"}, http.StatusNotFound, "nobody"},
		{"sim", map[string]any{"fault": "cut", "match": "nowhere"}, http.StatusNotFound, "nowhere"},
		{"us", map[string]any{"fault": "cut", "player": "p"}, http.StatusNotFound, "no source named"},
		{"eu", map[string]any{"fault": "cut", "player": "p"}, http.StatusConflict, "set up a tap"},
	} {
		response := c.Do("POST /sources/"+row.source+"/faults", row.body)
		assert.Equal(t, row.status, response.Status, row.body)
		assert.Contains(t, response.Body, row.cause)
	}
}
