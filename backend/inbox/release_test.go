package inbox_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/wI2L/jsondiff"

	"github.com/rejoin-console/rejoin/backend/store"
)

// testdata/releases holds, for each release, a database that it wrote and what it read back.
const releasesDir = "testdata/releases"

const staleAdvice = "A released database must stay readable: add a migration, or keep reading the old format. " +
	"To write the fixture of a version that is not released yet, run: " +
	"go test ./backend/inbox -run Release -write-release VERSION"

var releaseToWrite = flag.String("write-release", "", "write the database fixture of this version")

func TestEveryReleasesDatabaseOpensWhole(t *testing.T) {
	if *releaseToWrite != "" {
		writeRelease(t, filepath.Join(releasesDir, *releaseToWrite))
	}
	fresh := newFixture(t)
	databases, err := filepath.Glob(filepath.Join(releasesDir, "*.db.gz"))
	require.NoError(t, err)
	// These are empty once a folder is open, unless something went wrong.
	filled := map[string]bool{"pending_scrubs": true, "stale_spans": true, "set_aside": true, "outdated_reports": true}
	for _, database := range databases {
		f := openRelease(t, database)
		require.Equal(t, fresh.column(schemaQuery), f.column(schemaQuery), "the schema of %s, once upgraded. %s", database, staleAdvice)
		f.seal()
		noteFilled := func() {
			for _, table := range f.column(tablesQuery) {
				filled[table] = filled[table] || len(f.column("SELECT 'row' FROM "+table)) > 0
			}
		}
		noteFilled()

		then, err := os.ReadFile(strings.TrimSuffix(database, ".db.gz") + ".json")
		require.NoError(t, err)
		changes, err := jsondiff.CompareJSON(then, f.readSample())
		require.NoError(t, err)
		for _, change := range changes {
			assert.Equal(t, jsondiff.OperationAdd, change.Type, "%s now reads differently: %s. %s", database, change, staleAdvice)
		}
		noteFilled()
		f.add(complaint("ana", "It takes new reports too"))
	}
	for _, table := range fresh.column(tablesQuery) {
		assert.True(t, filled[table], "no fixture has a row in %s: add one in writeSample. %s", table, staleAdvice)
	}
}

const (
	schemaQuery = "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name"
	tablesQuery = "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
)

func (f fixture) column(query string) []string {
	f.tb.Helper()
	values, err := store.All(f.data.Store.Reader(f.tb.Context()), store.Column[string], query)
	require.NoError(f.tb, err)
	return values
}

func openRelease(t *testing.T, path string) fixture {
	t.Helper()
	zipped, err := os.ReadFile(path)
	require.NoError(t, err)
	stream, err := gzip.NewReader(bytes.NewReader(zipped))
	require.NoError(t, err)
	database, err := io.ReadAll(stream)
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, store.DatabaseFile), database, 0o600))
	return openIn(t, dir)
}

func writeRelease(t *testing.T, stem string) {
	t.Helper()
	f := newFixture(t)
	f.writeSample()
	backup := filepath.Join(t.TempDir(), store.DatabaseFile)
	require.NoError(t, store.Backup(t.Context(), f.dir, backup))
	database, err := os.ReadFile(backup)
	require.NoError(t, err)

	var zipped, contents bytes.Buffer
	stream := gzip.NewWriter(&zipped)
	_, err = stream.Write(database)
	require.NoError(t, err)
	require.NoError(t, stream.Close())
	require.NoError(t, json.Indent(&contents, f.readSample(), "", " "))
	require.NoError(t, os.WriteFile(stem+".db.gz", zipped.Bytes(), 0o600))
	require.NoError(t, os.WriteFile(stem+".json", append(contents.Bytes(), '\n'), 0o600))
}
