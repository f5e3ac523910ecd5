package tuning_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/tuning"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

type policyStatus struct {
	settings.PolicyVersion
	Trial    *settings.Trial
	Warnings []string
	Unstated bool
}

func statusOf(c *consoletest.Console, source string) policyStatus {
	return consoletest.Call[policyStatus](c.Client, "GET /sources/"+source+"/policy/status", nil)
}

func TestAChangeKeepsTheGracePeriodThatOnlyTheDropsGave(t *testing.T) {
	c := consoletest.Start(t)
	store(t, c, "eu", drops(7, time.Now(), "wifi", 5*second, 10*second), drops(3, time.Now(), "wifi", 20*second, 10*second))
	assert.Equal(t, http.StatusUnprocessableEntity, c.Do("PATCH /sources/eu/policy", `{"token_lifetime_ms": 1}`).Status)
	assert.Equal(t, []any{0, 10 * second}, []any{statusOf(c, "eu").Version, statusOf(c, "eu").Policy.Grace})

	consoletest.Call[any](c.Client, "PATCH /sources/eu/policy", `{"token_lifetime_ms": 600000}`, "If-Match", `"0"`)
	now := consoletest.Call[tuning.View](c.Client, "GET /sources/eu/tuning", nil).Now
	assert.Equal(t, []any{10 * second, 600 * second, 7}, []any{now.Grace, now.TokenLifetime, now.Saved})
	assert.True(t, statusOf(c, "eu").Unstated)
}

func TestDropsGiveTheGracePeriodAfterAnotherValueWasSaved(t *testing.T) {
	c := consoletest.Start(t)
	store(t, c, "eu")
	consoletest.Call[any](c.Client, "PATCH /sources/eu/policy", `{"token_lifetime_ms": 600000}`)
	store(t, c, "eu", drops(7, time.Now(), "wifi", 5*second, 10*second), drops(3, time.Now(), "wifi", 20*second, 10*second))
	now := consoletest.Call[tuning.View](c.Client, "GET /sources/eu/tuning", nil).Now
	assert.Equal(t, []any{10 * second, 600 * second, 7}, []any{now.Grace, now.TokenLifetime, now.Saved})

	consoletest.Call[any](c.Client, "POST /sources/eu/tuning/apply",
		`{"terms": {"grace_ms": 60000}, "version": 1, "trial_ms": 3600000}`)
	store(t, c, "eu", drops(1, time.Now().Add(time.Second), "wifi", 5*second, 60*second))
	consoletest.Call[any](c.Client, "DELETE /sources/eu/trial", nil)
	assert.Equal(t, 10*second, statusOf(c, "eu").Policy.Grace)
}

func TestATrialEndsWhenItsValuesAreUndoneOrConfirmed(t *testing.T) {
	c := consoletest.Start(t)
	const trial = `{"terms": {"grace_ms": 60000}, "trial_ms": 3600000}`
	save := func(patch string) { consoletest.Call[any](c.Client, "PATCH /sources/sim/policy", patch) }

	consoletest.Call[any](c.Client, "POST /sources/sim/tuning/apply", trial)
	save(`{"token_renew_ms": 60000}`)
	require.Equal(t, "grace period 30 s to 60 s", statusOf(c, "sim").Trial.Summary)
	save(`{"grace_ms": 30000}`)
	assert.Nil(t, statusOf(c, "sim").Trial, "undone")

	for route, body := range map[string]any{
		"PATCH /sources/sim/policy": `{"grace_ms": 60000}`, "DELETE /sources/sim/trial?keep=true": nil,
	} {
		save(`{"grace_ms": 30000}`)
		consoletest.Call[any](c.Client, "POST /sources/sim/tuning/apply", trial)
		consoletest.Call[any](c.Client, route, body)
		assert.Nil(t, statusOf(c, "sim").Trial, route)
		assert.Equal(t, 60*second, statusOf(c, "sim").Policy.Grace, route)
	}
}

func TestAnOverrideNamesItsPlayersAsASearchDoes(t *testing.T) {
	c := consoletest.Start(t)
	store(t, c, "eu", drops(7, time.Now(), "wifi", second, 30*second), drops(3, time.Now(), "Cellular", second, 30*second),
		drops(5, time.Now().AddDate(0, 0, -8), "cellular", second, 30*second))
	save := func(players ...string) consoletest.Response {
		var overrides []map[string]any
		for i, text := range players {
			overrides = append(overrides, map[string]any{"players": text, "grace_ms": 60_000 + i})
		}
		return c.Do("PATCH /sources/eu/policy", map[string]any{"overrides": overrides})
	}

	for players, want := range map[string][]string{
		"connection:cellular platform:ios":  {"connection cellular and platform ios"},
		"connection:cellular, platform:ios": {"connection cellular and platform ios"},
		"Connection:cellular":               {"connection cellular"},
		"platform:ios,android,IOS":          {"platform android", "platform ios"},
		`deviceModel:"Pixel 8"`:             {"deviceModel Pixel 8"},
	} {
		require.Equal(t, http.StatusOK, save(players).Status, players)
		var got []string
		for _, override := range statusOf(c, "eu").Policy.Overrides {
			got = append(got, override.Audience())
		}
		assert.Equal(t, want, got)
	}
	for cause, rows := range map[string][]string{
		"list its values together":           {"platform:ios, platform:android"},
		"put a space between two attributes": {"platform:ios,connection:wifi"},
		"by -platform:ios: give an attri":    {"-platform:ios"},
		"by gap:5s: give an attribute":       {"gap:5s"},
		"by cellular: give an attribute":     {"cellular"},
		"put their values in one":            {"platform:ios,android", "Platform:iOS"},
		"move it up":                         {"platform:ios", "platform:ios connection:wifi"},
	} {
		assert.Contains(t, save(rows...).Body, cause)
	}

	reach := consoletest.Call[tuning.Reach](c.Client,
		"GET /sources/eu/policy/reach?players="+url.QueryEscape("Connection:cellular,5g"), nil)
	assert.Equal(t, tuning.Reach{Players: 3, Of: 10}, reach)
}

func TestAGameServerGetsAnOverrideForPlayersWhoMatchTwo(t *testing.T) {
	c := consoletest.Start(t)
	consoletest.Call[any](c.Client, "PATCH /sources/sim/policy",
		`{"overrides": [{"players": "connection:cellular", "grace_ms": 90000}]}`)
	consoletest.Call[any](c.Client, "POST /sources/sim/tuning/apply",
		`{"terms": {"token_lifetime_ms": 900000}, "when": [{"Platform": "ios"}]}`)

	served := consoletest.Call[reconnect.Policy](c.Client, "GET /sources/sim/policy", nil)
	assert.Equal(t, reconnect.Override{
		When:  map[string]string{"connection": "cellular", "platform": "ios"},
		Terms: reconnect.Terms{Grace: 90 * second, TokenLifetime: 900 * second},
	}, served.Overrides[0])
	assert.Len(t, statusOf(c, "sim").Policy.Overrides, 2)
	assert.Equal(t, http.StatusOK, c.Do("PATCH /sources/sim/policy", served).Status, "a script may send back what it got")
}

func TestAnOverrideThatTheDropsSpellOtherwiseIsNamed(t *testing.T) {
	c := consoletest.Start(t)
	reports := drops(1, time.Now(), "wifi", second, 30*second)
	store(t, c, "eu")
	consoletest.Call[any](c.Client, "PATCH /sources/eu/policy", `{"overrides": [{"players": "Mode:duel", "grace_ms": 9000}]}`)
	reports[0].Attributes["mode"] = "duel"
	store(t, c, "eu", reports)
	assert.Equal(t, []string{"The override for Mode duel matches nobody: write mode."}, statusOf(c, "eu").Warnings)
}
