package kit_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func TestNodeReporter(t *testing.T) {
	t.Parallel()
	consoletest.Need(t, "node")
	c := consoletest.Start(t)
	checkReporter(t, c, project(t, c), []string{"node", "server.mjs"})
}

func TestTheNodeReporterGivesUpAPollThatIsNeverAnswered(t *testing.T) {
	t.Parallel()
	consoletest.Need(t, "node")
	var polls atomic.Int64
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		polls.Add(1)
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	t.Cleanup(silent.Close)
	command := []string{"node", "--expose-gc", "--import", "./hurry.mjs", "server.mjs"}
	server := start(t, project(t, consoletest.Start(t)), command, "REJOIN_CONSOLE="+silent.URL, "REJOIN_KEY=any")
	consoletest.Until(t, "it polls again", func() bool { return polls.Load() > 1 })
	server.quit()
}

func TestCSharpReporter(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	dir := project(t, c)
	checkReporter(t, c, dir, compile(t, dir, "Server.cs"))
}

func checkReporter(t *testing.T, c *consoletest.Console, dir string, command []string) {
	t.Helper()
	gate := newGate(t, c)
	gate.down.Store(true)
	server := start(t, dir, command, "REJOIN_CONSOLE="+gate.url, "REJOIN_KEY="+c.As(settings.Server, "eu").Key)

	// With the console down, the game has its defaults and its events wait.
	assert.Equal(t, "30000 30000", server.ask("terms"))
	server.ask("drop ana")
	consoletest.Until(t, "a batch has failed", func() bool { return gate.cut.Load() > 0 })
	gate.down.Store(false)
	drop := c.Await(`player:ana finding:stale_restore ping_ms:18.5 region:"São Paulo"`)
	assert.Contains(t, string(drop.Timeline[1].State), "token:"+reconnect.Fingerprint(secret))
	assert.Contains(t, string(drop.Timeline[1].State), `"speed":[null,null]`)

	for _, change := range [][2]string{
		{`{"grace_ms": 45000}`, "45000 45000"},
		{`{"overrides": [{"when": {"os": "\"}"}, "grace_ms": 1000}, {"when": {"connection": "Cellular"}, "grace_ms": 90000}]}`, "45000 90000"},
		{`{"grace_ms": "forever"}`, "2147483647 90000"}, // the longest that a timer can wait
	} {
		consoletest.Call[any](c.Client, "PATCH /sources/eu/policy", change[0])
		consoletest.Until(t, "the terms are "+change[1], func() bool { return server.ask("terms") == change[1] })
	}
	assert.Contains(t, c.Do("GET /sources/eu/policy/status", nil).Body, "game-1")

	// A thousand plays would overflow this queue, and the last of them is what proves the loss.
	require.Equal(t, "discarded 0", server.ask("play cleo"))
	lossy := c.Await("player:cleo finding:messages_lost")
	assert.Equal(t, 2, lossy.Findings[0].Evidence.Count)
	held := lossy.Timeline[slices.IndexFunc(lossy.Timeline, func(e reconnect.Event) bool { return e.Step == reconnect.Held })]
	assert.Equal(t, reconnect.Forever, held.Grace)
	assert.Equal(t, "game-1", held.Node)

	// The queue is bounded, and what is in it is sent at shutdown.
	gate.down.Store(true)
	server.ask("drop ben")
	require.Equal(t, "discarded", server.ask("flood"))
	gate.down.Store(false)
	server.quit()
	c.Await("player:ben finding:stale_restore")
}
