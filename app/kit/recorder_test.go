package kit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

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
