package watch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/packed"
)

func TestARosterStaysInOrderAsPlayersComeMoveAndGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var r roster
	var present []*track
	for round := range 200 {
		for n := range 1 + random.IntN(4) {
			newcomer := &track{Player: fmt.Sprint(n, "-", round), Log: []packed.Event{""}}
			r.add(newcomer)
			present = append(present, newcomer)
			r.move(present[random.IntN(len(present))], fmt.Sprint("m", random.IntN(9)))
		}
		gone := random.IntN(len(present))
		present[gone].Log = nil
		present = slices.Delete(present, gone, gone+1)

		slices.SortFunc(present, inViewOrder)
		require.True(t, slices.Equal(present, r.sorted()), "round %d", round)
		inThird := slices.DeleteFunc(slices.Clone(present), func(t *track) bool { return t.match != "m3" })
		require.True(t, slices.Equal(inThird, r.inMatch("m3")), "round %d", round)
	}
}
