package arena_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/arena"
)

func TestUpdatesKeepAViewEqualToTheArenas(t *testing.T) {
	world, random := arena.New(1), rand.New(rand.NewPCG(1, 1))
	var players []*arena.Avatar
	for i := range 6 {
		players = append(players, world.Enter(fmt.Sprint("p", i)))
	}
	followed, shown := world.View(), world.View()
	var sent, withPickups int
	const steps = 2000
	for seq := range steps {
		world.Apply(players[random.IntN(3)], seq+1, arena.Input{DX: random.IntN(3) - 1, DY: random.IntN(3) - 1, Shoot: random.IntN(9) == 0})
		world.Step()
		view := world.View()
		update := view.Since(shown)
		followed.Update(update)
		require.Equal(t, view, followed)
		if shown, sent = view, sent+len(update.Players); update.Pickups != nil {
			withPickups++
		}
	}
	assert.Less(t, sent, 4*steps, "those who stand still are left out")
	assert.InDelta(t, steps/20, withPickups, steps/20-1, "pickups are sent now and then")

	world.Leave(players[0])
	assert.Nil(t, world.View().Since(shown))
}
