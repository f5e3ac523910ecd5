package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const insertSource = "INSERT INTO sources VALUES (?, 0, '{}')"

func openIn(tb testing.TB, dir string) *Store {
	tb.Helper()
	s, err := Open(tb.Context(), dir)
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, s.Close()) })
	return s
}

func openFresh(tb testing.TB) *Store {
	tb.Helper()
	return openIn(tb, tb.TempDir())
}

func TestDataFolderIsPrivateAndDurable(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd ?#% name")
	s := openIn(t, dir)

	var journal string
	var synchronous, pageSize int
	require.NoError(t, s.Write(t.Context(), func(tx *Tx) error {
		return Each(tx, []any{&journal, &synchronous, &pageSize}, func() error { return nil },
			"SELECT * FROM pragma_journal_mode, pragma_synchronous, pragma_page_size")
	}))
	assert.Equal(t, []any{"wal", 2, 8192}, []any{journal, synchronous, pageSize})

	if runtime.GOOS == "windows" {
		return
	}
	for _, name := range []string{".", DatabaseFile, DatabaseFile + "-wal", DatabaseFile + "-shm"} {
		info, err := os.Stat(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, name)
	}
}

func TestSharedFolderKeepsItsPermissions(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Chmod(dir, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o600))
	openIn(t, dir)
	info, err := os.Stat(dir)
	require.NoError(t, err)
	assert.NotZero(t, info.Mode().Perm()&0o005)
}

func TestFailedWriteLeavesItsBatchAlone(t *testing.T) {
	s := openFresh(t)
	refused := errors.New("refused")
	var writers sync.WaitGroup
	for i := range 30 {
		writers.Go(func() {
			err := s.Write(t.Context(), func(tx *Tx) error {
				err := tx.Exec(insertSource, fmt.Sprint(i%3, "-", i))
				switch i % 3 {
				case 1:
					return refused
				case 2:
					panic(refused)
				}
				return err
			})
			assert.Equal(t, i%3 == 0, err == nil, err)
		})
	}
	writers.Wait()

	sources, err := All(s.Reader(t.Context()), Column[string], "SELECT name FROM sources")
	require.NoError(t, err)
	require.Len(t, sources, 10)
	for _, source := range sources {
		assert.Regexp(t, "^0-", source)
	}
}

func TestSeveralOpenersShareAFolder(t *testing.T) {
	dir := t.TempDir()
	var openers sync.WaitGroup
	for i := range 3 {
		openers.Go(func() {
			s, err := Open(t.Context(), dir)
			if assert.NoError(t, err) {
				err = s.Exec(t.Context(), insertSource, fmt.Sprint("source-", i))
				assert.NoError(t, errors.Join(err, s.Close()))
			}
		})
	}
	openers.Wait()
	sources, err := All(openIn(t, dir).Reader(t.Context()), Column[string], "SELECT name FROM sources")
	require.NoError(t, err)
	assert.Len(t, sources, 3)
}

func TestUnusableDatabaseSaysWhatToDo(t *testing.T) {
	t.Run("damaged", func(t *testing.T) {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, DatabaseFile), []byte("this was never a database"), 0o600))
		_, err := Open(t.Context(), dir)
		assert.ErrorContains(t, err, "put a backup in its place")
	})
	t.Run("newer", func(t *testing.T) {
		dir := t.TempDir()
		_, err := openIn(t, dir).writer.conn.ExecContext(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)")
		require.NoError(t, err)
		_, err = Open(t.Context(), dir)
		assert.ErrorContains(t, err, "upgrade Rejoin")
	})
	t.Run("locked", func(t *testing.T) {
		dir := t.TempDir()
		s := openIn(t, dir)
		_, err := s.writer.conn.ExecContext(t.Context(), "PRAGMA busy_timeout = 1")
		require.NoError(t, err)
		other, err := openIn(t, dir).writer.conn.BeginTx(t.Context(), nil)
		require.NoError(t, err)

		err = s.Exec(t.Context(), insertSource, "eu")
		require.ErrorContains(t, err, "another program has locked")
		require.NoError(t, other.Rollback())
		err = s.Exec(t.Context(), insertSource, "eu")
		assert.NoError(t, err)
	})
}

func TestAMigrationInGoRunsOnceAndAllOrNothing(t *testing.T) {
	dir, failure := t.TempDir(), errors.New("halfway")
	migration := Migration{Version: 9000, Up: func(tx *Tx) error { return errors.Join(tx.Exec(insertSource, "eu"), failure) }}
	_, err := Open(t.Context(), dir, migration)
	require.ErrorIs(t, err, failure)

	failure = nil
	for range 2 { // a second insert would fail
		s, err := Open(t.Context(), dir, migration)
		require.NoError(t, err)
		sources, err := All(s.Reader(t.Context()), Column[string], "SELECT name FROM sources")
		require.NoError(t, errors.Join(err, s.Close()))
		assert.Equal(t, []string{"eu"}, sources)
	}
}

func TestAChangeCannotGoOnAfterAFailedStatement(t *testing.T) {
	s := openFresh(t)
	require.Error(t, s.Write(t.Context(), func(tx *Tx) error {
		_ = tx.Exec("INSERT OR ROLLBACK INTO sources VALUES (NULL, 0, '')")
		_ = tx.Exec(insertSource, "outside any transaction")
		return nil
	}))
	require.NoError(t, s.Exec(t.Context(), insertSource, "outside any transaction"))
}
