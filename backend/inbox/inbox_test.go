package inbox

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func openIn(tb testing.TB, dir string) *Inbox {
	tb.Helper()
	in, err := Open(tb.Context(), dir)
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, in.Close()) })
	return in
}

func openFresh(tb testing.TB) *Inbox {
	tb.Helper()
	return openIn(tb, tb.TempDir())
}

func TestDataFolderIsPrivateAndDurable(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd ?#% name")
	in := openIn(t, dir)

	var journal string
	var synchronous, pageSize int
	require.NoError(t, in.write(t.Context(), func(tx *sql.Tx) error {
		return tx.QueryRow("SELECT * FROM pragma_journal_mode, pragma_synchronous, pragma_page_size").
			Scan(&journal, &synchronous, &pageSize)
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
	in := openFresh(t)
	refused := errors.New("refused")
	var writers sync.WaitGroup
	for i := range 30 {
		writers.Go(func() {
			err := in.write(t.Context(), func(tx *sql.Tx) error {
				_, err := tx.Exec("INSERT INTO sources VALUES (?, 0, '{}')", fmt.Sprint(i%3, "-", i))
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

	sources, err := in.Sources(t.Context())
	require.NoError(t, err)
	require.Len(t, sources, 10)
	for _, source := range sources {
		assert.Regexp(t, "^0-", source.Name)
	}
}

func TestSeveralOpenersShareAFolder(t *testing.T) {
	dir := t.TempDir()
	var openers sync.WaitGroup
	for i := range 3 {
		openers.Go(func() {
			in, err := Open(t.Context(), dir)
			if assert.NoError(t, err) {
				_, err = in.EnsureSource(t.Context(), fmt.Sprint("source-", i))
				assert.NoError(t, errors.Join(err, in.Close()))
			}
		})
	}
	openers.Wait()
	sources, err := openIn(t, dir).Sources(t.Context())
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
		_, err := openIn(t, dir).writer.db.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)")
		require.NoError(t, err)
		_, err = Open(t.Context(), dir)
		assert.ErrorContains(t, err, "upgrade Rejoin")
	})
	t.Run("locked", func(t *testing.T) {
		dir := t.TempDir()
		in := openIn(t, dir)
		_, err := in.writer.db.Exec("PRAGMA busy_timeout = 1")
		require.NoError(t, err)
		other, err := openIn(t, dir).writer.db.Begin()
		require.NoError(t, err)

		_, err = in.EnsureSource(t.Context(), "eu")
		require.ErrorContains(t, err, "another program has locked")
		require.NoError(t, other.Rollback())
		_, err = in.EnsureSource(t.Context(), "eu")
		assert.NoError(t, err)
	})
}

func TestSourceSettingsAreValidatedAndKept(t *testing.T) {
	in, ctx := openFresh(t), t.Context()
	_, err := in.EnsureSource(ctx, "../etc")
	require.ErrorIs(t, err, reconnect.ErrInvalid)
	_, err = in.UpdateSource(ctx, "eu", func(*SourceSettings) {})
	require.ErrorIs(t, err, reconnect.ErrNotFound)

	_, err = in.EnsureSource(ctx, "eu")
	require.NoError(t, err)
	_, err = in.UpdateSource(ctx, "eu", func(s *SourceSettings) { s.IgnorePaths = []string{"position"} })
	require.ErrorContains(t, err, "not a JSON Pointer")
	_, err = in.UpdateSource(ctx, "eu", func(s *SourceSettings) { s.BodyDays = 30 })
	require.NoError(t, err)

	source, err := in.EnsureSource(ctx, "eu")
	require.NoError(t, err)
	assert.Equal(t, 30, source.BodyDays)
	assert.Empty(t, source.IgnorePaths)
}

func TestAKeyInUseEndsAsAnotherProcessRevokesIt(t *testing.T) {
	dir := t.TempDir()
	console, command := openIn(t, dir), openIn(t, dir)
	secret, err := command.AddKey(t.Context(), Key{Name: "mia", Role: Viewer})
	require.NoError(t, err)
	_, err = console.KeyOf(t.Context(), secret)
	require.NoError(t, err)

	require.NoError(t, command.RevokeKey(t.Context(), "mia"))
	_, err = console.KeyOf(t.Context(), secret)
	assert.ErrorIs(t, err, reconnect.ErrNotFound)
}
