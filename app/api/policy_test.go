package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

const (
	getPolicy   = "GET /sources/sim/policy"
	patchPolicy = "PATCH /sources/sim/policy"
)

func TestAPolicyChangeSurvivesARestartWithItsAuthor(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	consoletest.Call[any](c.As(settings.Operator, ""), patchPolicy,
		`{"grace_ms": 45000, "overrides": [{"when": {"connection": "cellular"}, "grace_ms": 60000}], "note": "for the train"}`)

	c = c.Restart()
	policy := consoletest.Call[reconnect.Policy](c.Client, getPolicy, nil)
	assert.EqualValues(t, 45_000, policy.For(nil).Grace)
	assert.EqualValues(t, 60_000, policy.For(reconnect.Attributes{"connection": "Cellular"}).Grace)
	assert.EqualValues(t, 300_000, policy.TokenLifetime)

	history := consoletest.Call[consoletest.List[settings.PolicyVersion]](c.Client, getPolicy+"/history", nil).Items
	require.Len(t, history, 2)
	assert.Equal(t, []string{"operator", "for the train"}, []string{history[0].Author, history[0].Note})
	assert.Equal(t, reconnect.DefaultPolicy(), history[1].Policy)
}

func TestABadPolicyIsNamedAndChangesNothing(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	for patch, cause := range map[string]string{
		`{"grace_ms": 0}`:                                      "grace_ms must be from 100 ms",
		`{"token_lifetime_ms": -5}`:                            "token_lifetime_ms must be",
		`{"grace_ms": "30s"}`:                                  "body.grace_ms",
		`{"grace": 30000}`:                                     "body.grace",
		`{"while_away": "asleep"}`:                             "body.while_away",
		`{"overrides": [{"when": {}, "grace_ms": 1000}]}`:      "must name an attribute",
		`{"overrides": [{"when": {"platform": "ios"}}]}`:       "changes nothing for platform ios",
		`{"overrides": [{"when": {"a": "b"}, "grace_ms": 1}]}`: "override 1: grace_ms must be",
	} {
		response := c.Do(patchPolicy, patch)
		assert.Equal(t, http.StatusUnprocessableEntity, response.Status, patch)
		assert.Contains(t, response.Body, cause)
	}
	assert.Equal(t, reconnect.DefaultPolicy(), consoletest.Call[reconnect.Policy](c.Client, getPolicy, nil))
}

func TestADryRunNamesValuesThatDefeatEachOther(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	checked := consoletest.Call[struct{ Warnings []string }](c.Client, patchPolicy+"?dry_run=true", `{"grace_ms": 240000}`)
	require.Len(t, checked.Warnings, 1)
	assert.Contains(t, checked.Warnings[0], "Raise the lifetime from 5 min to 5 min 8 s")
	assert.Equal(t, reconnect.DefaultPolicy(), consoletest.Call[reconnect.Policy](c.Client, getPolicy, nil))
}

func TestTwoEditsOfOneVersionCannotBothWin(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	tag := c.Do(getPolicy, nil).Header.Get("ETag")
	consoletest.Call[any](c.As(settings.Operator, ""), patchPolicy, `{"grace_ms": 40000}`, "If-Match", tag)

	late := c.Do(patchPolicy, `{"grace_ms": 20000}`, "If-Match", tag)
	assert.Equal(t, http.StatusPreconditionFailed, late.Status)
	assert.Contains(t, late.Body, "operator has changed the policy")
	assert.EqualValues(t, 40_000, consoletest.Call[reconnect.Policy](c.Client, getPolicy, nil).Grace)
}

func TestALongPollEndsWithTheChange(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	server := c.As(settings.Server, "sim")
	tag := server.Do(getPolicy, nil).Header.Get("ETag")
	assert.Equal(t, http.StatusNotModified, server.Do(getPolicy+"?wait=1ms", nil, "If-None-Match", tag).Status)

	answered := make(chan consoletest.Response)
	go func() {
		answered <- server.Do(getPolicy+"?wait=5m", nil, "If-None-Match", tag, "Rejoin-Server", "eu-1")
	}()
	fetches := func() []hub.Fetch {
		return consoletest.Call[struct{ Servers []hub.Fetch }](c.Client, getPolicy+"/status", nil).Servers
	}
	consoletest.Until(t, "the server waits", func() bool { return len(fetches()) == 2 })
	consoletest.Call[any](c.Client, patchPolicy, `{"grace_ms": 40000}`)

	assert.Contains(t, (<-answered).Body, `"grace_ms":40000`)
	assert.Equal(t, []any{"eu-1", 1}, []any{fetches()[0].Server, fetches()[0].Version})
}

func TestABodyFromPlainCurlIsReadAsJSON(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	response := c.Do(patchPolicy, `{"grace_ms": 40000}`, "Content-Type", "application/x-www-form-urlencoded", "Accept", "*/*")
	assert.Contains(t, response.Body, `"grace_ms":40000`)
	assert.Equal(t, "application/json", response.Header.Get("Content-Type"))
}
