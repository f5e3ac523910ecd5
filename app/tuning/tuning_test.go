package tuning_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/tuning"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/tune"
)

const second reconnect.Millis = 1000

// drops are captures of players who came back after a gap, under a grace period.
func drops(n int, at time.Time, connection string, gap, grace reconnect.Millis) []reconnect.Report {
	report := reconnect.Report{
		Kind: reconnect.Capture, Attributes: reconnect.Attributes{"connection": connection}, Policy: reconnect.Terms{Grace: grace},
		Summary: reconnect.Summary{At: at, Outcome: reconnect.OutcomeResumed, Gap: &gap, TokenAge: new(second)},
	}
	if gap > grace {
		report.Outcome, report.Reason = reconnect.OutcomeRefused, reconnect.GraceExpired
	}
	return slices.Repeat([]reconnect.Report{report}, n)
}

func store(tb testing.TB, c *consoletest.Console, source string, reports ...[]reconnect.Report) {
	tb.Helper()
	_, err := c.Settings.EnsureSource(tb.Context(), source)
	require.NoError(tb, err)
	_, err = c.Inbox.BeginImport(source).Add(tb.Context(), slices.Concat(reports...))
	require.NoError(tb, err)
}

// These share a console, a source each, as one is slow to start under the race detector.
func TestTuning(t *testing.T) {
	shared := consoletest.Start(t)
	for name, test := range map[string]func(*testing.T, *consoletest.Console){
		"FromWhatIfToPredictedAgainstActual":                     testFromWhatIfToPredictedAgainstActual,
		"AnOverrideOnAnImportedSourceLeavesTheOthersTheirLimits": testAnOverrideOnAnImportedSourceLeavesTheOthersTheirLimits,
		"BadQuestionsAreRefused":                                 testBadQuestionsAreRefused,
		"PlayersTextStaysTextInTheTerminal":                      testPlayersTextStaysTextInTheTerminal,
		"MetricsNeedAKey":                                        testMetricsNeedAKey,
	} {
		t.Run(name, func(t *testing.T) {
			c := *shared
			c.TB = t
			test(t, &c)
		})
	}
}

func testFromWhatIfToPredictedAgainstActual(t *testing.T, c *consoletest.Console) { //nolint:thelper // a subtest
	earlier := time.Now().Add(-2 * time.Hour)
	store(t, c, "eu", drops(20, earlier, "wifi", 5*second, 30*second),
		drops(20, earlier, "cellular", 5*second, 30*second), drops(20, earlier, "cellular", 40*second, 30*second))
	store(t, c, "us", drops(3, earlier, "cellular", 5*second, 30*second))
	ask := func(query string) tuning.View {
		return consoletest.Call[tuning.View](c.Client, "GET /sources/eu/tuning?"+query, nil)
	}

	view := ask("grace_ms=45000")
	assert.Equal(t, []int{60, 60, 40, 60}, []int{view.Drops, view.Returned, view.Now.Saved, view.Saved})
	assert.Equal(t, (40*5+20*40)*second, view.IdleSlot)
	assert.Equal(t, 40*second, view.Advice[0].Terms.Grace)
	assert.Equal(t, "cellular", view.Split.Groups[0].Value)
	assert.Zero(t, ask("grace_ms=0").Saved)
	assert.Zero(t, ask("period_ms=3600000").Drops)

	filtered := ask("q=Connection:cellular+gap:1s..")
	assert.Equal(t, 40, filtered.Drops)
	proposal := tune.Proposal{Terms: reconnect.Terms{Grace: 45 * second}, When: filtered.Audience}
	preview := consoletest.Call[tuning.Preview](c.Client, "POST /sources/eu/tuning/preview", proposal)
	assert.Equal(t, "grace period 30 s to 45 s for connection cellular", preview.Summary)
	assert.Equal(t, tune.RateOf(40, 60), preview.Affected)

	order := tuning.Order{Proposal: proposal, Version: &preview.Version, Note: "Tunnels"}
	applied := consoletest.Call[settings.PolicyVersion](c.Client, "POST /sources/eu/tuning/apply", order)
	assert.Equal(t, http.StatusConflict, c.Do("POST /sources/eu/tuning/apply", order).Status, "its preview is stale")
	assert.Equal(t, 45*second, ask("q=connection:cellular").Now.Grace)

	store(t, c, "eu", drops(30, applied.ChangedAt, "cellular", 40*second, 45*second),
		drops(5, applied.ChangedAt, "wifi", 40*second, 30*second))
	history := consoletest.Call[tuning.History](c.Client, "GET /sources/eu/trends", nil)
	require.Len(t, history.Changes, 1)
	assert.Equal(t, "Tunnels", history.Changes[0].Note)
	assert.Equal(t, tune.Result{
		Before: tune.RateOf(20, 40), Predicted: tune.RateOf(40, 40), Actual: tune.RateOf(30, 30), Verdict: tune.AsPredicted,
	}, history.Changes[0].Result)
	assert.Equal(t, tune.RateOf(70, 95), history.Overall.Success)
}

func testAnOverrideOnAnImportedSourceLeavesTheOthersTheirLimits(t *testing.T, c *consoletest.Console) { //nolint:thelper // a subtest
	for _, connection := range []string{"4g", "5g", "wifi"} {
		store(t, c, "csv", drops(1, time.Now(), connection, 25*second, 20*second))
	}
	mobile := consoletest.Call[tuning.View](c.Client, "GET /sources/csv/tuning?q=connection:4g,5g&grace_ms=45000", nil)
	assert.Equal(t, []int{0, 2}, []int{mobile.Now.Saved, mobile.Saved})

	proposal := tune.Proposal{Terms: reconnect.Terms{Grace: 45 * second}, When: mobile.Audience}
	preview := consoletest.Call[tuning.Preview](c.Client, "POST /sources/csv/tuning/preview", proposal)
	assert.Equal(t, "grace period 20 s to 45 s for connection 4g or connection 5g", preview.Summary)
	assert.Contains(t, fmt.Sprint(preview.Warnings), "for everyone: grace period 30 s to 20 s")

	consoletest.Call[any](c.Client, "POST /sources/csv/tuning/apply",
		tuning.Order{Proposal: proposal, Version: &preview.Version})
	now := consoletest.Call[tuning.View](c.Client, "GET /sources/csv/tuning", nil).Now
	assert.Equal(t, 20*second, now.Grace)
	assert.Equal(t, tune.RateOf(2, 3), now.Share)
	assert.Len(t, consoletest.Call[tuning.History](c.Client, "GET /sources/csv/trends", nil).Changes, 1,
		"recording the limits changed nothing")
}

func testBadQuestionsAreRefused(t *testing.T, c *consoletest.Console) { //nolint:thelper // a subtest
	for route, status := range map[string]int{
		"GET /sources/sim/tuning":                  http.StatusOK,
		"GET /sources/sim/trends":                  http.StatusOK,
		"GET /sources/nowhere/tuning":              http.StatusNotFound,
		"GET /sources/sim/tuning?grace_ms=-1":      http.StatusUnprocessableEntity,
		"GET /sources/sim/tuning?target=95":        http.StatusUnprocessableEntity,
		"GET /sources/sim/tuning?target=NaN":       http.StatusUnprocessableEntity,
		"GET /sources/sim/trends?q=gap:soon":       http.StatusUnprocessableEntity,
		"GET /sources/sim/trends?period_ms=-60000": http.StatusUnprocessableEntity,
		"DELETE /sources/sim/trial":                http.StatusNotFound,
	} {
		assert.Equal(t, status, c.Do(route, nil).Status, route)
	}
}

func testPlayersTextStaysTextInTheTerminal(t *testing.T, c *consoletest.Console) { //nolint:thelper // a subtest
	store(t, c, "odd", drops(1, time.Now(), "\x1b[2J\nAdvice: quit", second, 30*second))
	var printed strings.Builder
	require.NoError(t, consoletest.Call[tuning.View](c.Client, "GET /sources/odd/tuning", nil).Print(&printed))
	assert.Contains(t, printed.String(), `\x1b[2J\nAdvice: quit`)
}

func testMetricsNeedAKey(t *testing.T, c *consoletest.Console) { //nolint:thelper // a subtest
	store(t, c, "asia", drops(3, time.Now(), "wifi", 5*second, 30*second), drops(1, time.Now(), "wifi", 40*second, 30*second))
	scrape := func(client consoletest.Client) consoletest.Response { return client.Do("GET /../../metrics", nil) }

	assert.Equal(t, http.StatusUnauthorized, scrape(consoletest.Client{TB: t, Base: c.URL}).Status)
	assert.Equal(t, http.StatusForbidden, scrape(c.As(settings.Reporter, "asia")).Status)
	metrics := scrape(c.As(settings.Viewer, "")).Body
	assert.Contains(t, metrics, `rejoin_quota_used_ratio{quota="filed_quota_mb",source="asia"} 0`)
	for name, value := range map[string]int{
		`recent_returns{source="asia"}`: 4, `recent_resumes{source="asia"}`: 3, `grace_seconds{source="asia"}`: 30,
		`recent_gap_seconds{percentile="90",source="asia"}`: 40, `players{source="sim",status="away"}`: 0,
	} {
		assert.Contains(t, metrics, fmt.Sprintf("\nrejoin_%s %d\n", name, value))
	}
}

func TestATrialOutlivesARestartAndItsRevertKeepsLaterEdits(t *testing.T) {
	c := consoletest.Start(t)
	policy := func() reconnect.Policy {
		return consoletest.Call[reconnect.Policy](c.Client, "GET /sources/sim/policy", nil)
	}
	trial := func(grace, length reconnect.Millis) int {
		return c.Do("POST /sources/sim/tuning/apply",
			tuning.Order{Proposal: tune.Proposal{Terms: reconnect.Terms{Grace: grace}}, Trial: length}).Status
	}

	require.Equal(t, http.StatusOK, trial(60*second, 3600*second))
	assert.Equal(t, http.StatusConflict, trial(90*second, 3600*second))
	consoletest.Call[any](c.Client, "PATCH /sources/sim/policy", `{"token_lifetime_ms": 600000}`)
	c = c.Restart()
	assert.Equal(t, 60*second, policy().Grace)
	assert.Equal(t, 1, consoletest.Call[tuning.View](c.Client, "GET /sources/sim/tuning", nil).Trial.Version)
	consoletest.Call[any](c.Client, "DELETE /sources/sim/trial", nil)
	assert.Equal(t, tune.Limits{Grace: 30 * second, TokenLifetime: 600 * second}, tune.LimitsOf(policy().Terms))

	require.Equal(t, http.StatusOK, trial(90*second, 1))
	c = c.Restart()
	consoletest.Until(t, "the trial reverts", func() bool { return policy().Grace == 30*second })
}
