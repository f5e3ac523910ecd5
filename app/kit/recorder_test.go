package kit_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// The web recorder is tested in a browser, in frontend/e2e.
func TestCSharpRecorder(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	dir, gate := project(t, c), newGate(t, c)
	command := compile(t, dir, "Client.cs")
	env := []string{"REJOIN_CONSOLE=" + gate.url, "REJOIN_KEY=" + c.As(settings.Reporter, "eu").Key}

	// A report made while the console is down outlives the game.
	gate.down.Store(true)
	game := start(t, dir, command, env...)
	game.ask("resume")
	game.ask(`Lost my "épée" and ` + secret)
	game.quit()
	gate.down.Store(false)
	game = start(t, dir, command, env...)
	report := c.Await("player:ana outcome:resumed finding:state_changed ping_ms:18.5")
	assert.Equal(t, `Lost my "épée" and token:`+reconnect.Fingerprint(secret), report.Message)
	assert.JSONEq(t, `{"bag": ["sword", "NaN", null, null]}`, string(report.Timeline[1].State))

	// A refused return files itself, holds only its own drop, and is retried.
	gate.down.Store(true)
	gate.cut.Store(0)
	game.ask("resume")
	game.ask("refuse")
	consoletest.Until(t, "a delivery has failed", func() bool { return gate.cut.Load() > 0 })
	gate.down.Store(false)
	var steps []reconnect.Step
	for _, event := range c.Await("finding:grace_expired").Timeline {
		steps = append(steps, event.Step)
	}
	assert.Equal(t, []reconnect.Step{reconnect.TokenIssued, reconnect.Dropped, reconnect.Attempted, reconnect.Refused}, steps)
	assert.Len(t, c.Reports(""), 2)

	// The next player's report holds nothing of that drop.
	game.ask("switch")
	game.ask("Slow arrows")
	assert.Empty(t, c.Await("player:ben").Timeline)
}

func TestTheCSharpRecorderEndsItsRequestBeforeTheGameExits(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{})
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		close(asked)
		<-r.Context().Done()
	}))
	t.Cleanup(silent.Close)
	dir := project(t, consoletest.Start(t))
	game := start(t, dir, compile(t, dir, "Client.cs"), "SHOW_WARNINGS=1", "REJOIN_CONSOLE="+silent.URL, "REJOIN_KEY=any")
	game.ask("I was dropped")
	<-asked
	require.NoError(t, game.stdin.Close())
	assert.Contains(t, game.line(), "reports are waiting")
	assert.Equal(t, "disposed", game.line())
}

func TestTheCSharpRecorderNoticesSleepAndAStallByItself(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	dir := project(t, c)
	game := start(t, dir, compile(t, dir, "Client.cs"),
		"MAIN_LOOP=1", "REJOIN_CONSOLE="+c.URL, "REJOIN_KEY="+c.As(settings.Reporter, "eu").Key)
	game.ask("freeze")
	counts := map[reconnect.Step]int{}
	for _, event := range c.Await("finding:frozen_after_resume").Timeline {
		counts[event.Step]++
		assert.Equal(t, "client", event.Node)
	}
	assert.Subset(t, counts, map[reconnect.Step]int{reconnect.Playing: 1, reconnect.Suspended: 1, reconnect.Woke: 1})
}
