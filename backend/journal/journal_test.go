package journal

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

func TestACheckpointOfManyPartsLoadsWholeAndIsReplacedWhole(t *testing.T) {
	db, err := store.Open(t.Context(), t.TempDir())
	require.NoError(t, err)
	defer db.Close()
	f, err := New(db)
	require.NoError(t, err)
	roundTrip := func(players int) (parts int) {
		saved, loaded := watch.New(watch.Options{Source: "eu"}), watch.New(watch.Options{Source: "eu"})
		for i := range players {
			saved.Observe(reconnect.Event{At: time.Now(), Step: reconnect.Joined, Player: fmt.Sprint(i), What: strings.Repeat(fmt.Sprint(i), 1000)})
		}
		checkpoint, err := NewCheckpoint(saved, 0)
		require.NoError(t, err)
		require.NoError(t, f.Checkpoint(t.Context(), "eu", checkpoint))
		_, err = f.Replay(t.Context(), "eu", loaded)
		require.NoError(t, err)
		assert.Equal(t, players, loaded.Size())
		return len(checkpoint.state)
	}
	assert.Greater(t, roundTrip(200), roundTrip(1)+2)
}
