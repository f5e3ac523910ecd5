package kit_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// startRoom runs the example room, and a program of real Colyseus clients.
func startRoom(t *testing.T, players string, flags ...string) (c *consoletest.Console, client *program) {
	t.Helper()
	packages := filepath.Join(consoletest.Peers(t), "node_modules")
	c = consoletest.Start(t)
	dir := project(t, c)
	require.NoError(t, os.Symlink(packages, filepath.Join(dir, "node_modules")))
	room := start(t, dir, append([]string{"node", "--experimental-websocket", "colyseus-room.mjs"}, flags...),
		"PORT=0", "HOST=127.0.0.1", "REJOIN_CONSOLE="+c.URL, "REJOIN_SOURCE=eu", "REJOIN_KEY="+c.As(settings.Server, "eu").Key)
	return c, start(t, dir, []string{"node", "--experimental-websocket", "--no-warnings", players, room.line()})
}

func TestTheExampleRoomRestoresAndObeysThePolicy(t *testing.T) {
	t.Parallel()
	c, client := startRoom(t, "players.mjs")
	require.Equal(t, "resumed", client.ask("return after a reward"))
	assert.Empty(t, c.Await("outcome:resumed").Findings)

	consoletest.Call[any](c.Client, "PATCH /sources/eu/policy", `{"grace_ms": 200}`)
	consoletest.Until(t, "the room has the new policy", func() bool {
		return strings.Count(c.Do("GET /sources/eu/policy/status", nil).Body, `"version":1`) == 2
	})
	require.Equal(t, "refused", client.ask("return after the release"))
	lost := c.Await("outcome:never_returned")
	assert.Less(t, lost.Timeline[len(lost.Timeline)-1].At.Sub(lost.At).Seconds(), 29.0, "the default grace period no longer applies")
}

func TestTheExampleRoomsRestoreBugIsFound(t *testing.T) {
	t.Parallel()
	c, client := startRoom(t, "players.mjs", "--restore-bug")
	require.Equal(t, "resumed", client.ask("return after a reward"))
	assert.Equal(t, []string{"/score"}, c.Await("finding:stale_restore").Findings[0].Evidence.Paths)
}

func TestTheExampleRoomTellsAResumeOverAnOpenSocketFromAKick(t *testing.T) {
	t.Parallel()
	c, client := startRoom(t, "players.mjs")
	require.Equal(t, "resumed", client.ask("return over the open socket"))
	consoletest.Until(t, "the player plays again", func() bool {
		return c.Await("outcome:resumed").Promises.Playing == reconnect.Kept
	})
	assert.Empty(t, c.Await("outcome:resumed").Findings)

	require.Equal(t, "refused", client.ask("cheat, and return after the release"))
	c.Await("finding:removed_by_logic")
}
