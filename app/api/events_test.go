package api_test

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

const (
	firstJoin  = `{"at": "2027-01-02T10:00:00Z", "step": "joined", "player": "ana", "match": "m", "session": "s1"}`
	secondJoin = `{"at": "2027-01-02T10:01:00Z", "step": "joined", "player": "ana", "match": "m", "session": "s2"}`
	ghostsEnd  = `{"at": "2027-01-02T10:01:30Z", "step": "closed", "player": "ana", "match": "m", "session": "s1"}`
)

func capturesOf(c *consoletest.Console) []reconnect.Report {
	require.NoError(c.TB, c.Hub.Flush(c.TB.Context()))
	return consoletest.Call[consoletest.List[reconnect.Report]](c.Client, "GET /reports?q=source:eu", nil).Items
}

func playersOf(c *consoletest.Console) []reconnect.Player {
	return consoletest.Call[consoletest.List[reconnect.Player]](c.Client, "GET /sources/eu/players", nil).Items
}

func TestEventsFlagAGhostAcrossARestart(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	server := c.As(settings.Server, "eu")

	taken := consoletest.Call[struct {
		Accepted int
		ingest.Rejects
	}](server, "POST /sources/eu/events", secondJoin+"\n{\"step\": \"teleported\"}\n"+firstJoin)
	assert.Equal(t, []int{2, 1, 2}, []int{taken.Accepted, taken.Rejected, taken.Problems[0].Line})
	assert.Contains(t, taken.Problems[0].Error, "teleported")
	require.Len(t, capturesOf(c), 1)

	c = c.Restart()
	assert.True(t, playersOf(c)[0].Duplicate)
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err := zipper.Write([]byte("[" + secondJoin + "," + ghostsEnd + "]"))
	require.NoError(t, err)
	require.NoError(t, zipper.Close())
	consoletest.Call[any](c.Client, "POST /sources/eu/events", zipped.Bytes(), "Content-Encoding", "gzip")

	assert.False(t, playersOf(c)[0].Duplicate)
	captures := capturesOf(c)
	require.Len(t, captures, 1)
	assert.Equal(t, reconnect.Millis(30_000), *captures[0].Findings[0].Evidence.Overlap)
}

func TestBatchesThatAreRefusedWhole(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)

	nonsense := c.Do("POST /sources/eu/events", `{"step": "joined"}`)
	assert.Equal(t, 4, nonsense.Status/100)
	assert.Contains(t, nonsense.Body, `\"player\" is missing`)
	assert.Equal(t, http.StatusRequestEntityTooLarge, c.Do("POST /sources/eu/events", strings.Repeat(" ", ingest.MaxBatchBytes+1)).Status)
	assert.Equal(t, http.StatusNotFound, c.Do("GET /sources/eu/coverage", nil).Status)
}

func TestCoverage(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	covered := func() (ways map[activity.Way]int, possible []reconnect.FindingName) {
		got := consoletest.Call[struct {
			Intakes  []activity.Intake
			Findings []diagnose.Coverage
		}](c.Client, "GET /sources/eu/coverage", nil)
		ways = map[activity.Way]int{}
		for _, intake := range got.Intakes {
			ways[intake.Way] = intake.Count
		}
		for _, finding := range got.Findings {
			if finding.Possible {
				possible = append(possible, finding.Name)
			}
		}
		return ways, possible
	}

	consoletest.Call[any](c.Client, "POST /sources/eu/events", firstJoin+"\n"+ghostsEnd)
	ways, possible := covered()
	assert.Equal(t, map[activity.Way]int{activity.ByEvents: 2}, ways)
	assert.Equal(t, []reconnect.FindingName{reconnect.FoundDuplicateSession, reconnect.FoundNoRecovery}, possible)

	consoletest.Call[any](c.Client, "POST /reports", `{"source": "eu", "outcome": "refused", "reason": "token_expired"}`)
	_, err := c.Inbox.BeginImport("eu").Add(t.Context(), []reconnect.Report{{Message: "lag"}})
	require.NoError(t, err)
	c = c.Restart()
	ways, possible = covered()
	assert.Equal(t, map[activity.Way]int{activity.ByEvents: 2, activity.ByReport: 1, activity.ByFile: 1}, ways)
	assert.Contains(t, possible, reconnect.FoundTokenTooShort)
}

func TestAnErasedPlayerDoesNotComeBackFromTheJournal(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	consoletest.Call[any](c.Client, "POST /sources/eu/events", firstJoin+"\n"+strings.Replace(firstJoin, "ana", "ben", 1))
	c = c.Restart()
	consoletest.Call[any](c.Client, "POST /sources/eu/events", secondJoin)

	consoletest.Call[any](c.Client, "POST /erasures", `{"player": "ana"}`)
	assert.Len(t, playersOf(c), 1)
	assert.Empty(t, capturesOf(c))

	assert.Len(t, playersOf(c.Restart()), 1)
}
