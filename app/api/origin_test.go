package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func TestHostAndOriginAreChecked(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t, func(options *console.Options) {
		options.Hosts = []string{"rejoin.studio.example"}
		options.WindowOrigins = []string{"wails://wails"}
	})
	for _, row := range []struct {
		header, value string
		status        int
	}{
		{"Host", "localhost:7420", http.StatusOK},
		{"Host", "[::1]:7420", http.StatusOK},
		{"Host", "Rejoin.Studio.Example", http.StatusOK},
		{"Host", "rebound.example:7420", http.StatusForbidden},
		{"Origin", c.URL, http.StatusOK},
		{"Origin", "wails://wails", http.StatusOK},
		{"Origin", "https://rejoin.studio.example", http.StatusOK},
		{"Origin", "https://elsewhere.example", http.StatusForbidden},
		{"Origin", "http://127.0.0.1:1", http.StatusForbidden},
		{"Origin", "null", http.StatusForbidden},
	} {
		assert.Equal(t, row.status, c.Do("GET /me", nil, row.header, row.value).Status, row.value)
	}

	_, response, _ := dialLive(c.Client, http.Header{"Origin": {"https://elsewhere.example"}})
	assert.Equal(t, http.StatusForbidden, response.StatusCode)
}

func TestThePublicListenerServesOnlyGames(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t, func(options *console.Options) { options.PublicListen = "127.0.0.1:0" })
	server, owner := c.As(settings.Server, "eu"), c.Client
	server.Base, owner.Base = c.PublicURL, c.PublicURL

	assert.Equal(t, http.StatusOK, server.Do("GET /sources/eu/policy", nil, "Host", "reports.studio.example").Status)
	for _, route := range describedRoutes(c) {
		forGames := route == "GET /sources/{source}/policy" || route == "POST /sources/{source}/events" || route == "POST /reports"
		assert.Equal(t, forGames, owner.Do(on(route, "eu"), nil).Status != http.StatusNotFound, route)
	}
}
