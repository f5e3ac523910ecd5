package inbox

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
)

func TestACheckpointOfManyPartsLoadsWholeAndIsReplacedWhole(t *testing.T) {
	f := newFixture(t)
	roundTrip := func(players int) (parts int) {
		saved, loaded := watch.New(watch.Options{Source: "eu"}), watch.New(watch.Options{Source: "eu"})
		for i := range players {
			saved.Observe(reconnect.Event{At: noon(), Step: reconnect.Joined, Player: fmt.Sprint(i), What: strings.Repeat(fmt.Sprint(i), 1000)})
		}
		checkpoint, err := NewCheckpoint(saved, 0)
		require.NoError(t, err)
		require.NoError(t, f.Checkpoint(t.Context(), "eu", checkpoint))
		_, err = f.Replay(t.Context(), "eu", loaded)
		require.NoError(t, err)
		assert.Equal(t, players, loaded.Size())
		return len(f.column("SELECT part FROM checkpoint_parts"))
	}
	assert.Greater(t, roundTrip(200), roundTrip(1)+2)
}
