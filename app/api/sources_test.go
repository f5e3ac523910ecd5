package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func TestNoWayInMakesASourceThatDiffersOnlyInCase(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	consoletest.Call[any](c.Client, "POST /sources", `{"name": " eu-prod "}`)
	for route, body := range map[string]any{
		"POST /sources":                `{"name": "EU-PROD"}`,
		"POST /keys":                   `{"name": "game", "role": "server", "source": "EU-PROD"}`,
		"POST /reports":                `{"source": "EU-PROD", "message": "hi"}`,
		"POST /sources/EU-PROD/events": `[{"step": "joined", "player": "ana", "session": "s1"}]`,
		"POST /sources/EU-PROD/import": `[{"message": "hi"}]`,
		"PUT /sources/EU-PROD/tap":     settings.TapSettings{Upstream: c.SimURL, Protocol: "rejoin"},
	} {
		answer := c.Do(route, body)
		assert.Equal(t, http.StatusUnprocessableEntity, answer.Status, route)
		assert.Contains(t, answer.Body, "only in letter case", route)
	}
	for _, name := range []string{"sim", "SIM"} {
		assert.Contains(t, c.Do("POST /sources", map[string]string{"name": name}).Body, "simulated server's name")
	}
	assert.Len(t, consoletest.Call[consoletest.List[settings.Source]](c.Client, "GET /sources", nil).Items, 2)
}

func TestSourcesThatAlreadyDifferOnlyInCaseStayInUse(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	for _, name := range []string{"eu", "EU", "SIM"} { // release 1.0 allowed these
		require.NoError(t, c.Store.Exec(t.Context(),
			"INSERT INTO sources SELECT ?, created_at, settings FROM sources WHERE name = 'sim'", name))
	}
	c = c.Restart()
	for _, name := range []string{"eu", "EU", "SIM"} {
		consoletest.Call[any](c.Client, "POST /reports", map[string]string{"source": name, "message": "hi"})
		consoletest.Call[any](c.Client, "POST /sources/"+name+"/events", `[{"step": "joined", "player": "ana", "session": "s1"}]`)
		assert.Len(t, c.Reports("source:"+name), 1)
	}
}
