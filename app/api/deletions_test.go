package api_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/store"
)

// tracesOf counts a text in the files of the database.
func tracesOf(t *testing.T, c *consoletest.Console, text string) int {
	t.Helper()
	return strings.Count(onDisk(t, c), text)
}

// onDisk gives the bytes of the database's files.
func onDisk(t *testing.T, c *consoletest.Console) string {
	t.Helper()
	// Another process reads them, because closing a file here would release SQLite's locks on it.
	consoletest.Need(t, "cat")
	path := filepath.Join(c.Options.Data, store.DatabaseFile)
	content, err := exec.CommandContext(t.Context(), "cat", path, path+"-wal").Output()
	require.NoError(t, err)
	return string(content)
}

func TestAnErasureBehindALongReaderIsPendingUntilItGoesEvenAcrossARestart(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	consoletest.Call[any](c.Client, "POST /reports", `{"source": "eu", "player": "zorblax", "message": "hi"}`)
	other, err := sql.Open("sqlite", filepath.Join(c.Options.Data, store.DatabaseFile)+"?_pragma=busy_timeout(60000)")
	require.NoError(t, err)
	defer other.Close()
	backup, err := other.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	require.NoError(t, backup.QueryRow("SELECT count(*) FROM reports").Scan(new(int)))

	erased := c.Do("POST /erasures", `{"player": "zorblax"}`)
	assert.Equal(t, http.StatusAccepted, erased.Status)
	assert.JSONEq(t, `{"reports": 1, "pending": true}`, erased.Body)
	assert.Empty(t, c.Reports("player:zorblax"))
	consoletest.Call[any](c.Client, "POST /reports", `{"source": "eu", "player": "ben", "message": "writes go on"}`)

	c = c.Restart()
	assert.JSONEq(t, `{"pending": true}`, c.Do("GET /erasures", nil).Body)
	require.Positive(t, tracesOf(t, c, "zorblax"))

	require.NoError(t, backup.Rollback())
	consoletest.Until(t, "the bytes are gone", func() bool { return tracesOf(t, c, "zorblax") == 0 })
	assert.JSONEq(t, `{"pending": false}`, c.Do("GET /erasures", nil).Body)
}

func TestDeletingASearchTakesOnlyTheReportsThatWereCounted(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	file := func(message string) {
		consoletest.Call[any](c.Client, "POST /reports", map[string]string{"source": "eu", "message": message})
	}
	file("junk")
	file("junk")
	file("lost my sword")
	preview := consoletest.Call[struct{ Count, Through int }](c.Client, "GET /deletions/preview?q=junk", nil)
	require.Equal(t, 2, preview.Count)
	file("junk")

	for route, want := range map[string]string{
		"?q=junk&count=2": "matches 3 reports, not 2", "?q=junk": "count", "?q=+&count=4": "an empty one would delete every report",
	} {
		refused := c.Do("DELETE /reports"+route, nil)
		assert.GreaterOrEqual(t, refused.Status, http.StatusBadRequest)
		assert.Contains(t, refused.Body, want)
	}
	require.Len(t, c.Reports(""), 4)

	assert.JSONEq(t, `{"reports": 2}`,
		c.Do(fmt.Sprint("DELETE /reports?q=junk&count=2&through=", preview.Through), nil).Body)
	assert.Equal(t, http.StatusOK, c.Do("DELETE /reports?q=junk&count=1", nil).Status)
	assert.Len(t, c.Reports("sword"), 1)
	assert.Equal(t, 1, consoletest.Call[struct{ Usage inbox.Usage }](c.Client, "GET /sources/eu", nil).Usage.Filed)
	assert.Zero(t, tracesOf(t, c, "junk"))
}

func TestADeletedSourceLeavesNothingAndTheOthersWhole(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	const gone = "zorblax"
	servers := map[string]consoletest.Client{}
	for _, source := range []string{"eu", gone} {
		servers[source] = c.As(settings.Server, source)
		consoletest.Call[any](servers[source], "POST /sources/"+source+"/events", firstJoin+"\n"+secondJoin)
		consoletest.Call[any](c.Client, "POST /reports",
			`{"source": "`+source+`", "message": "lag", "attributes": {"build": "1.4"}}`)
		consoletest.Call[any](c.Client, "PATCH /sources/"+source+"/policy", `{"grace_ms": 40000}`)
		consoletest.Call[any](c.Client, "PUT /sources/"+source+"/tap", settings.TapSettings{Upstream: c.SimURL, Protocol: "rejoin"})
		consoletest.Call[any](c.Client, "GET /sources/"+source+"/coverage", nil)
		require.NoError(t, c.Activity.RecordAction(t.Context(), source, activity.Action{What: "cut"}))
		c.Await("kind:capture source:" + source)
	}
	require.NoError(t, c.Settings.SetWebhook(t.Context(), settings.Webhook{Format: "json", Sources: []string{"eu", gone}}))
	kept := c.Reports("source:eu")

	assert.JSONEq(t, fmt.Sprintf(`{"reports": %d}`, len(kept)), c.Do("DELETE /sources/"+gone, nil).Body)
	assert.Equal(t, http.StatusUnauthorized, servers[gone].Do("POST /sources/"+gone+"/events", firstJoin).Status)
	assert.Equal(t, http.StatusNotFound, c.Do("GET /sources/"+gone+"/players", nil).Status)
	assert.Equal(t, http.StatusNotFound, c.Do("DELETE /sources/"+gone, nil).Status)
	assert.Contains(t, c.Do("DELETE /sources/sim", nil).Body, "cannot be deleted")

	c = c.Restart()
	assert.Len(t, c.Reports(""), len(kept))
	assert.Len(t, c.Taps.List(), 1)
	for table, rows := range rowsOfSource(t, c, gone) {
		assert.Zero(t, rows, table)
	}
	hook, err := c.Settings.Webhook(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"eu"}, hook.Sources)
}

// rowsOfSource counts a source's rows in every table that names one, so that a new table cannot be forgotten.
func rowsOfSource(t *testing.T, c *consoletest.Console, source string) map[string]int {
	t.Helper()
	db := c.Store.Reader(t.Context())
	tables, err := store.All(db, store.Column[string],
		"SELECT t.name FROM pragma_table_list t, pragma_table_info(t.name) c WHERE c.name = 'source'")
	require.NoError(t, err)
	require.Contains(t, tables, "reports")
	rows := map[string]int{}
	for _, table := range tables {
		rows[table], _, err = store.One(db, store.Column[int], "SELECT count(*) FROM "+table+" WHERE source = ?", source)
		require.NoError(t, err)
	}
	return rows
}
