package journal_test

import (
	"compress/gzip"
	"database/sql"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/store"
)

// upgraded opens the sample folder of release 1.0 after a change to it. The
// sample has half of cy's drop in its checkpoint, and half in a later batch.
func upgraded(t *testing.T, change string) *rig {
	t.Helper()
	zipped, err := os.Open("../inbox/testdata/releases/1.0.0.db.gz")
	require.NoError(t, err)
	defer zipped.Close()
	stream, err := gzip.NewReader(zipped)
	require.NoError(t, err)
	database, err := io.ReadAll(stream)
	require.NoError(t, err)
	dir := t.TempDir()
	path := filepath.Join(dir, store.DatabaseFile)
	require.NoError(t, os.WriteFile(path, database, 0o600))

	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), change)
	require.NoError(t, err)
	require.NoError(t, db.Close())
	r := newRigIn(t, dir)
	r.finish()
	return r
}

func (r *rig) capturesOf(player string) int {
	return r.number("SELECT count(*) FROM reports WHERE player = ?", player)
}

func TestADropUnderWayInRelease1IsFinishedOnce(t *testing.T) {
	r := upgraded(t, "SELECT 1")
	r.restart()
	r.finish()
	assert.Equal(t, 1, r.capturesOf("cy"))
	assert.Zero(t, r.setAside())
}

func TestADamagedCheckpointOfRelease1IsSetAside(t *testing.T) {
	r := upgraded(t, "UPDATE checkpoints SET state = substr(state, 1, 30)")
	assert.Equal(t, 1, r.setAside().Parts)
	assert.Equal(t, 1, r.capturesOf("cy"), "from the batch alone")

	r.deliver("dee", drop)
	assert.Equal(t, 1, r.capturesOf("dee"))
	erased, err := r.Erase(t.Context(), "", "dee")
	require.NoError(t, err)
	assert.Equal(t, 1, erased.Reports)
}
