package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/transfer"
	"github.com/rejoin-console/rejoin/backend/inbox"
)

func TestImportAndExport(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	const file = "at,outcome,platform\n01/02/2027,resumed,ios\n01/02/2027,won,ios\n01/02/2027,resumed,android\n"

	result := consoletest.Call[transfer.Result](c.Client, "POST /sources/eu/import?date_order=dmy", file)
	assert.Equal(t, 2, result.Added)
	require.Len(t, result.Problems, 1)
	assert.Equal(t, []int{1, 3}, []int{result.Problems[0].Index, result.Problems[0].Line})

	for _, format := range []string{"jsonl", "csv"} {
		export := c.Do("GET /export?q=platform:ios&format="+format, nil)
		assert.Contains(t, export.Header.Get("Content-Disposition"), "reports."+format)
		assert.Equal(t, 1, strings.Count(export.Body, "2027-02-01T"))
		again := consoletest.Call[transfer.Result](c.Client, "POST /sources/eu/import", export.Body)
		assert.Equal(t, inbox.ImportCounts{Duplicates: 1}, again.ImportCounts)
	}

	for _, route := range []string{"POST /sources/eu/import?decimal=dot", "POST /sources/a%20b!/import", "GET /export?q=gap:soon"} {
		assert.Equal(t, http.StatusUnprocessableEntity, c.Do(route, file).Status, route)
	}
}

func TestAFileThatIsCutShortKeepsItsRowsAndSaysSo(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	response := c.Do("POST /sources/eu/import", `[{"message": "one"}, {"message": "two"},`)
	assert.Equal(t, http.StatusUnprocessableEntity, response.Status)
	assert.Contains(t, response.Body, "reports added before that: 2")
	assert.Len(t, c.Reports("source:eu"), 2)
}
