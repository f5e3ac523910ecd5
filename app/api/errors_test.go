package api_test

import (
	"database/sql"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/store"
)

// tamper changes a running console's database, as another program might.
func tamper(t *testing.T, c *consoletest.Console, statement string) {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(c.Options.Data, store.DatabaseFile)+"?_pragma=busy_timeout(60000)")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec(statement)
	require.NoError(t, err)
}

func TestOnlyAnAdminIsToldWhyTheDatabaseFailed(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	tamper(t, c, "DROP TABLE actions")

	told, untold := c.Do("GET /sources/sim/actions", nil), c.As(settings.Viewer, "").Do("GET /sources/sim/actions", nil)
	assert.Contains(t, told.Body, "no such table")
	assert.Equal(t, http.StatusInternalServerError, untold.Status)
	assert.NotContains(t, untold.Body, "no such table")
}

func TestWhatCameInIsStillCountedAfterAFailedWrite(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	tamper(t, c, "CREATE TRIGGER refuse BEFORE INSERT ON intakes BEGIN SELECT RAISE(FAIL, 'refused'); END")
	consoletest.Call[any](c.Client, "POST /reports", `{"source": "eu", "message": "hi"}`)
	c.Do("GET /sources/eu/coverage", nil)
	tamper(t, c, "DROP TRIGGER refuse")

	intakes := consoletest.Call[struct{ Intakes []activity.Intake }](c.Client, "GET /sources/eu/coverage", nil).Intakes
	require.Len(t, intakes, 1)
	assert.Equal(t, 1, intakes[0].Count)
}
