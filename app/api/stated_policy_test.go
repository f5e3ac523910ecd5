package api_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// postHold sends a hold that begins at a time and is released after a while.
func postHold(c *consoletest.Console, player string, at time.Time, held time.Duration) {
	const event = `{"at": %d, "step": %q, "reason": %q, "player": %q, "match": "m", "session": "s1"}` + "\n"
	consoletest.Call[any](c.Client, "POST /sources/eu/events",
		fmt.Sprintf(event, at.UnixMilli(), "held", "timeout", player)+
			fmt.Sprintf(event, at.Add(held).UnixMilli(), "released", "grace_expired", player))
}

func playersWith(c *consoletest.Console, search string) (players []string) {
	capturesOf(c)
	for _, report := range c.Reports(search) {
		players = append(players, report.Player)
	}
	return players
}

func TestOnlyAStatedPolicyIsEvidenceAndTheFirstDescribesThePast(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	yesterday := time.Now().Add(-24 * time.Hour)
	postHold(c, "ana", yesterday, 10*time.Second)
	postHold(c, "ben", yesterday.Add(time.Hour), 4*time.Second)
	assert.ElementsMatch(t, []string{"ana", "ben"}, playersWith(c, "unproven:held"))

	consoletest.Call[any](c.Client, "PATCH /sources/eu/policy", `{"grace_ms": 10000}`)
	assert.Equal(t, []string{"ben"}, playersWith(c, "broken:held"))

	c = c.Restart()
	postHold(c, "cy", yesterday.Add(2*time.Hour), 10*time.Second)
	assert.ElementsMatch(t, []string{"ana", "cy"}, playersWith(c, "kept:held"))
}

func TestAChangeThatStatesNoGracePeriodLeavesThePastUnproven(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	yesterday := time.Now().Add(-24 * time.Hour)
	postHold(c, "short", yesterday, 10*time.Second)
	postHold(c, "long", yesterday, 2*time.Minute)
	consoletest.Call[any](c.Client, "PATCH /sources/eu/policy", `{"token_lifetime_ms": 600000}`)
	consoletest.Call[any](c.Client, "POST /sources/eu/tuning/apply", `{"terms": {"grace_ms": 60000}, "trial_ms": 3600000}`)
	consoletest.Call[any](c.Client, "DELETE /sources/eu/trial", nil)
	assert.ElementsMatch(t, []string{"short", "long"}, playersWith(c, "unproven:held"))

	c = c.Restart()
	postHold(c, "later", time.Now(), 10*time.Second)
	assert.ElementsMatch(t, []string{"short", "long", "later"}, playersWith(c, "unproven:held"))
	assert.Contains(t, c.Do("GET /sources/eu/policy/status", nil).Body, `"unstated":true`)

	consoletest.Call[any](c.Client, "PATCH /sources/eu/policy", `{}`)
	assert.Equal(t, []string{"long"}, playersWith(c, "finding:slot_leaked"), "once it is confirmed")
}

func TestAClockThatIsOffNearAPolicyChangeMakesNoBug(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	postHold(c, "first", time.Now().Add(-time.Hour), time.Minute)
	consoletest.Call[any](c.Client, "PATCH /sources/eu/policy", `{"grace_ms": 60000}`)
	consoletest.Call[any](c.Client, "PATCH /sources/eu/policy", `{"grace_ms": 10000}`)

	postHold(c, "behind", time.Now().Add(-2*time.Minute), 10*time.Second)
	postHold(c, "ahead", time.Now().Add(2*time.Minute), time.Minute)
	postHold(c, "neither", time.Now(), 3*time.Second)
	postHold(c, "earlier", time.Now().Add(-time.Hour), 10*time.Second)
	assert.ElementsMatch(t, []string{"neither", "earlier"}, playersWith(c, "class:bug"))
}

func TestAGracePeriodOfForever(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	consoletest.Call[any](c.Client, "POST /sources/eu/events", `{"step": "held", "player": "ana", "session": "s1"}`)
	changed := c.Do("PATCH /sources/eu/policy", `{"grace_ms": "forever", "overrides": [{"when": {"mode": "blitz"}, "grace_ms": 5000}]}`)
	assert.Contains(t, changed.Body, `"grace_ms":"forever"`)

	c = c.Restart()
	assert.Equal(t, reconnect.Forever, consoletest.Call[reconnect.Policy](c.Client, "GET /sources/eu/policy", nil).Grace)
	capturesOf(c)
	assert.True(t, playersOf(c)[0].HeldForever)
	assert.Contains(t, c.Do("GET /sources/eu/tuning", nil).Body, `"grace_ms":"forever"`)
}
