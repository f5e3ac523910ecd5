package api_test

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func zipped(t *testing.T, text string) []byte {
	t.Helper()
	var out bytes.Buffer
	stream := gzip.NewWriter(&out)
	_, err := stream.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, stream.Close())
	return out.Bytes()
}

func TestAGameFilesAReport(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	game := c.As(settings.Reporter, "eu")
	const body = `{"client_id": "7f3c", "id": "chosen", "kind": "capture", "findings": [{"name": "no_recovery"}],
		"outcome": "refused", "reason": "grace_expired", "gap_ms": 41000}`

	response := game.Do("POST /reports", zipped(t, body), "Content-Encoding", "gzip", "Origin", "https://game.example")
	require.Equal(t, http.StatusOK, response.Status, response.Body)
	assert.Equal(t, "https://game.example", response.Header.Get("Access-Control-Allow-Origin"))
	id := consoletest.Call[map[string]string](game, "POST /reports", body)["id"]
	assert.JSONEq(t, `{"id": "`+id+`"}`, response.Body, "a resend is the same report")

	report := consoletest.Call[reconnect.Report](c.Restart().Client, "GET /reports/"+id, nil)
	assert.NotEqual(t, "chosen", report.ID)
	assert.Equal(t, "eu", report.Source)
	assert.Equal(t, reconnect.Filed, report.Kind)
	require.Len(t, report.Findings, 1)
	assert.Equal(t, reconnect.FoundGraceExpired, report.Findings[0].Name)
}

func TestRefusedReports(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	game, tester := c.As(settings.Reporter, "eu"), c.As(settings.Tester, "")
	huge := `{"message": "` + strings.Repeat("x", ingest.MaxReportBytes) + `"}`
	for _, test := range []struct {
		response consoletest.Response
		status   int
		cause    string
	}{
		{game.Do("POST /reports", `{"source": "sim", "message": "hi"}`), 403, "for the source eu only"},
		{tester.Do("POST /reports", `{"message": "hi"}`), 422, "must name its"},
		{tester.Do("POST /reports", `{"source": "no/such", "message": "hi"}`), 422, "no/such"},
		{game.Do("POST /reports", `{"outcome": "won"}`), 422, "is not one of"},
		{game.Do("POST /reports", zipped(t, huge), "Content-Encoding", "gzip"), 413, "limit of 1048576 bytes"},
		{game.Do("POST /reports", `{}`, "Content-Encoding", "gzip"), 422, "not valid gzip"},
		{game.Do("POST /reports", `{}`, "Content-Encoding", "compress"), 415, "plain or as gzip"},
	} {
		assert.Equal(t, test.status, test.response.Status, test.cause)
		assert.Contains(t, test.response.Body, test.cause)
	}
	assert.Empty(t, c.Reports(""))
}

func TestAFloodSlowsOnlyItsOwnAddress(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t, func(options *console.Options) { options.Hosts = []string{"rejoin.example"} })
	game, tester := c.As(settings.Reporter, "eu"), c.As(settings.Tester, "")
	file := func(client consoletest.Client, hops string) consoletest.Response {
		return client.Do("POST /reports", "{}", "X-Forwarded-For", hops)
	}

	sent, response := 0, file(game, "192.0.2.1")
	for ; response.Status != http.StatusTooManyRequests; sent++ {
		require.Less(t, sent, 5000, "the flood was never refused")
		response = file(game, "198.51.100.7, 192.0.2.1")
	}
	assert.GreaterOrEqual(t, sent, 300)
	assert.Equal(t, "1", response.Header.Get("Retry-After"))
	assert.Equal(t, http.StatusUnprocessableEntity, file(tester, "192.0.2.1").Status)
	// Two neighbours, because one address in 65,536 shares the flood's limit.
	assert.Contains(t, []int{file(game, "192.0.2.2").Status, file(game, "192.0.2.3").Status}, http.StatusUnprocessableEntity)
}
