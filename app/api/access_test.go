package api_test

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// allowed lists, under the initials of the roles that may call them, every route.
// It is written by hand, so that a new route fails the test until someone has
// decided who may call it.
var allowed = map[string][]string{
	"AOTV": {
		"GET /me", "GET /sources", "GET /sources/{source}", "GET /sources/{source}/coverage",
		"GET /sources/{source}/players", "GET /sources/{source}/matches", "GET /sources/{source}/live",
		"GET /sources/{source}/faults/{id}",
		"GET /sources/{source}/faults", "GET /sources/{source}/actions", "GET /sources/{source}/checklists",
		"GET /sources/{source}/policy/history", "GET /sources/{source}/policy/status", "GET /sources/{source}/policy/reach",
		"GET /sources/{source}/tuning", "GET /sources/{source}/trends", "POST /sources/{source}/tuning/preview",
		"GET /reports", "GET /reports/{id}", "GET /reports/{id}/ticket", "GET /export",
		"GET /issues", "GET /issues/{id}", "GET /issues/{id}/ticket", "GET /search/facets", "GET /search/completions",
		"GET /sources/sim/bugs", "GET /sources/sim/recipes", "GET /lab/cases", "GET /taps", "GET /protocols", "GET /alerts", "GET /kit", "GET /kit/{name}",
		"GET /imports", "GET /lab/cases/{id}", "GET /lab/cases/{id}/run",
	},
	"AOT": {
		"POST /sources/{source}/faults", "PUT /sources/sim/matches/{match}/bugs", "GET /sources/sim/play",
		"POST /sources/sim/free-name",
		"POST /sources/{source}/checklists/continue", "POST /sources/{source}/faults/{id}/cancel",
		"POST /sources/{source}/checklists", "DELETE /sources/{source}/checklists", "PUT /sources/{source}/devices/{address}",
		"POST /sources", "POST /sources/{source}/import", "PATCH /issues/{id}", "POST /alerts/dismiss",
		"POST /imports/preview", "DELETE /imports/{id}", "POST /sources/{source}/flush",
		"POST /alerts/{id}/resend", "POST /simulated-day",
		"POST /reports/{id}/reproduction", "POST /lab/runs", "POST /lab/sweeps", "POST /lab/performances",
		"POST /lab/cases", "PUT /lab/cases/{id}", "DELETE /lab/cases/{id}", "POST /lab/results",
	},
	"AO": {"PATCH /sources/{source}/policy", "POST /sources/{source}/tuning/apply", "DELETE /sources/{source}/trial"},
	"A": {
		"GET /keys", "POST /keys", "DELETE /keys/{name}", "PATCH /sources/{source}", "POST /erasures",
		"POST /erasures/preview", "GET /erasures", "GET /deletions/preview", "DELETE /reports", "DELETE /sources/{source}",
		"PUT /sources/{source}/tap", "DELETE /sources/{source}/tap", "GET /phone", "PUT /phone",
		"GET /webhook", "PUT /webhook", "POST /webhook/test",
	},
	"AOTVS": {"GET /sources/{source}/policy"},
	"AS":    {"POST /sources/{source}/events"},
	"AOTR":  {"POST /reports"},
}

func describedRoutes(c *consoletest.Console) []string {
	var routes []string
	for path, item := range c.API.OpenAPI().Paths {
		for method, present := range map[string]bool{
			"GET": item.Get != nil, "POST": item.Post != nil, "PUT": item.Put != nil,
			"PATCH": item.Patch != nil, "DELETE": item.Delete != nil,
		} {
			if under, ok := strings.CutPrefix(path, "/api/v1"); ok && present {
				routes = append(routes, method+" "+under)
			}
		}
	}
	return routes
}

var pathParameter = regexp.MustCompile(`\{\w+\}`)

func on(route, source string) string {
	return pathParameter.ReplaceAllString(strings.ReplaceAll(route, "{source}", source), "x")
}

func TestEveryRouteAgainstEveryRoleAndSource(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	routes := describedRoutes(c)
	callers := map[string]string{}
	for initials, listed := range allowed {
		for _, route := range listed {
			callers[route] = initials
		}
	}
	require.ElementsMatch(t, slices.Collect(maps.Keys(callers)), routes)

	for initial, role := range map[string]settings.Role{
		"A": settings.Admin, "O": settings.Operator, "T": settings.Tester,
		"V": settings.Viewer, "S": settings.Server, "R": settings.Reporter,
	} {
		// Each role calls on a source of its own, because the admin deletes theirs, and its keys go with it.
		own, bound := "of-"+string(role), ""
		if role == settings.Server || role == settings.Reporter {
			bound = own
		}
		_, err := c.Settings.EnsureSource(t.Context(), own)
		require.NoError(t, err)
		client := c.As(role, bound)
		for _, route := range routes {
			mayCall := strings.Contains(callers[route], initial)
			status := client.Do(on(route, own), nil).Status
			label := fmt.Sprintf("%s as %s answered %d", route, initial, status)
			assert.Equal(t, mayCall, status != http.StatusForbidden, label)
			assert.NotContains(t, []int{http.StatusUnauthorized, http.StatusInternalServerError}, status, label)

			if bound != "" && strings.Contains(route, "{source}") {
				assert.Equal(t, http.StatusForbidden, client.Do(on(route, "sim"), nil).Status, "%s on another source", route)
			}
		}
	}
}

func TestNoRouteAnswersWithoutAValidKey(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	revoked := c.As(settings.Admin, "")
	consoletest.Call[any](c.Client, "DELETE /keys/admin", nil)

	for _, key := range []string{"", "rj_guessed", revoked.Key} {
		client := consoletest.Client{TB: t, Base: c.URL, Key: key}
		for _, route := range append(describedRoutes(c), "POST /sign-in") {
			response := client.Do(on(route, "sim"), nil)
			assert.Equal(t, http.StatusUnauthorized, response.Status, route)
			assert.Equal(t, "application/problem+json", response.Header.Get("Content-Type"), route)
		}
	}
}

func TestASignInCodeWorksOnce(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	browser := consoletest.Client{TB: t, Base: c.URL, Key: c.API.NewSignInCode()}

	assert.Equal(t, http.StatusUnauthorized, browser.Do("GET /me", nil).Status)
	assert.Equal(t, c.OwnerKey, consoletest.Call[map[string]string](browser, "POST /sign-in", nil)["key"])
	assert.Equal(t, http.StatusUnauthorized, browser.Do("POST /sign-in", nil).Status)
}
