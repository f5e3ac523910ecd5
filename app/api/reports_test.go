package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/explain"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func TestReportIsFoundTriagedAndErased(t *testing.T) {
	c := consoletest.Start(t)
	id := consoletest.Call[reconnect.Report](c.Client, "POST /reports", `{"source": "eu", "player": "a/b", "message": "My sword!",
		"attributes": {"platform": "ios"}, "policy": {"grace_ms": 30000}, "outcome": "refused", "reason": "grace_expired", "gap_ms": 33000}`).ID

	found := consoletest.Call[consoletest.List[reconnect.Report]](c.Client,
		"GET /reports?q=source:eu+finding:grace_expired+platform:ios+gap:30s..35s+sword", nil)
	require.Equal(t, 1, found.Total)
	assert.Equal(t, id, found.Items[0].ID)
	assert.Contains(t, c.Do("GET /search/facets?q=sword", nil).Body, `"query":"platform:ios"`)
	assert.Contains(t, c.Do("GET /search/completions?q=platform:", nil).Body, `"query":"platform:ios "`)

	page := consoletest.Call[struct {
		Explanation explain.Explanation
		Issues      []inbox.IssueLabel
	}](c.Client, "GET /reports/"+id, nil)
	assert.Equal(t, reconnect.ClassTuning, page.Explanation.Class)
	require.Len(t, page.Issues, 1)
	issue := "/issues/" + page.Issues[0].ID

	consoletest.Call[any](c.As(settings.Tester, ""), "PATCH "+issue, `{"status": "resolved", "build": "1.5", "note": "Raised it"}`)
	assert.Equal(t, 1, consoletest.Call[consoletest.List[inbox.Issue]](c.Client, "GET /issues?q=is:resolved", nil).Total)
	assert.Contains(t, c.Do("GET "+issue+"/ticket", nil).Body, "| tester | resolved | `1.5` | Raised it |")
	assert.Contains(t, c.Do("GET /reports/"+id+"/ticket", nil).Body, "My sword!")

	assert.JSONEq(t, `{"reports": 1}`, c.Do("POST /erasures", `{"player": "a/b"}`).Body)
	assert.Equal(t, http.StatusNotFound, c.Do("GET /reports/"+id, nil).Status)
	assert.JSONEq(t, `{"items": [], "total": 0, "next": ""}`, c.Do("GET /issues", nil).Body)
}

func TestBadSearchIsRefusedWithItsCause(t *testing.T) {
	c := consoletest.Start(t)
	for _, route := range []string{"reports", "issues", "search/facets"} {
		response := c.Do("GET /"+route+"?q=gap:soon", nil)
		assert.Equal(t, http.StatusUnprocessableEntity, response.Status)
		assert.Contains(t, response.Body, "is not a duration")
	}
}

func TestSourceIsMadeAndChanged(t *testing.T) {
	c := consoletest.Start(t)
	consoletest.Call[any](c.Client, "POST /sources", `{"name": "eu"}`)
	consoletest.Call[any](c.Client, "PATCH /sources/eu", `{"body_days": 30}`)
	assert.Equal(t, http.StatusUnprocessableEntity, c.Do("PATCH /sources/eu", `{"body_days": 0}`).Status)

	sources := consoletest.Call[consoletest.List[settings.Source]](c.Client, "GET /sources", nil).Items
	require.Len(t, sources, 2)
	assert.Equal(t, []any{"sim", "eu", 30}, []any{sources[0].Name, sources[1].Name, sources[1].BodyDays})
}
