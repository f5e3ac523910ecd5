package inbox

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"modernc.org/sqlite"
)

func TestWritesThatWaitOnOneLockAreRefusedTogether(t *testing.T) {
	dir := t.TempDir()
	in := openIn(t, dir)
	_, err := in.writer.db.Exec("PRAGMA busy_timeout = 100")
	require.NoError(t, err)
	other, err := openIn(t, dir).writer.db.Begin()
	require.NoError(t, err)

	failures := make([]error, 50)
	var writers sync.WaitGroup
	for i := range failures {
		writers.Go(func() { failures[i] = in.transact(t.Context(), func(*transaction) error { return nil }) })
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
