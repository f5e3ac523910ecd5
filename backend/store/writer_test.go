package store

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"modernc.org/sqlite"
)

func TestWritesThatWaitOnOneLockAreRefusedTogether(t *testing.T) {
	dir := t.TempDir()
	s := openIn(t, dir)
	_, err := s.writer.conn.ExecContext(t.Context(), "PRAGMA busy_timeout = 100")
	require.NoError(t, err)
	other, err := openIn(t, dir).writer.conn.BeginTx(t.Context(), nil)
	require.NoError(t, err)

	failures := make([]error, 50)
	var writers sync.WaitGroup
	for i := range failures {
		writers.Go(func() { failures[i] = s.Write(t.Context(), func(*Tx) error { return nil }) })
	}
	writers.Wait()
	require.NoError(t, other.Rollback())

	waits := map[*sqlite.Error]bool{} // each wait for the lock ends in an error of its own
	for _, failure := range failures {
		var busy *sqlite.Error
		require.ErrorAs(t, failure, &busy)
		waits[busy] = true
	}
	assert.Less(t, len(waits), len(failures))
}
