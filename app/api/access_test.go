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
	"github.com/rejoin-console/rejoin/backend/inbox"
)

// Who may call a route, by the roles' initials.
const (
	admins    = "A"
	operators = "AO"
	testers   = "AOT"
	viewers   = "AOTV"
)

// allowed is written out by hand, so that a new route fails the test until
// someone has decided who may call it.
var allowed = map[string]string{
	"GET /me":                               viewers,
	"GET /keys":                             admins,
	"POST /keys":                            admins,
	"DELETE /keys/{name}":                   admins,
	"GET /sources/{source}/players":         viewers,
	"GET /sources/{source}/matches":         viewers,
	"GET /sources/{source}/live":            viewers,
	"GET /sources/{source}/faults":          viewers,
	"POST /sources/{source}/faults":         testers,
	"GET /sources/{source}/actions":         viewers,
	"GET /sources/sim/bugs":                 viewers,
	"PUT /sources/sim/matches/{match}/bugs": testers,
	"GET /sources/sim/play":                 testers,
	"GET /sources/{source}/policy":          viewers + "S",
	"PATCH /sources/{source}/policy":        operators,
	"GET /sources/{source}/policy/history":  viewers,
	"GET /sources/{source}/policy/status":   viewers,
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
	require.ElementsMatch(t, slices.Collect(maps.Keys(allowed)), routes)

	for initial, client := range map[string]consoletest.Client{
		"A": c.As(inbox.Admin, ""), "O": c.As(inbox.Operator, ""), "T": c.As(inbox.Tester, ""),
		"V": c.As(inbox.Viewer, ""), "S": c.As(inbox.Server, "own"), "R": c.As(inbox.Reporter, "own"),
	} {
		for _, route := range routes {
			mayCall := strings.Contains(allowed[route], initial)
			status := client.Do(on(route, "own"), nil).Status
			label := fmt.Sprintf("%s as %s answered %d", route, initial, status)
			assert.Equal(t, mayCall, status != http.StatusForbidden, label)
			assert.NotContains(t, []int{http.StatusUnauthorized, http.StatusInternalServerError}, status, label)

			if strings.Contains("SR", initial) && strings.Contains(route, "{source}") {
				assert.Equal(t, http.StatusForbidden, client.Do(on(route, "sim"), nil).Status, "%s on another source", route)
			}
		}
	}
}

func TestNoRouteAnswersWithoutAValidKey(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	revoked := c.As(inbox.Admin, "")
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
