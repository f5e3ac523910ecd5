package console_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestARunningConsoleForgetsAPlayerErasedFromOutside(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	consoletest.Call[any](c.Client, "POST /sources/eu/events",
		`[{"step": "joined", "player": "ana", "session": "s1"}, {"step": "joined", "player": "ben", "session": "s2"}]`)
	outside, err := folder.Open(t.Context(), c.Options.Data)
	require.NoError(t, err)
	_, err = console.Erase(t.Context(), outside, c.Options.Data, "", "ana")
	require.NoError(t, err)
	require.NoError(t, outside.Close())

	players := consoletest.Call[consoletest.List[reconnect.Player]](c.Restart().Client, "GET /sources/eu/players", nil).Items
	require.Len(t, players, 1)
	assert.Equal(t, "ben", players[0].ID)
}
