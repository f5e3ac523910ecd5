package wire_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/wire"
)

func TestClientsThatJoinOrLagSeeWholeFramesThroughUpdates(t *testing.T) {
	type client struct {
		from, every int
		shown       *arena.View
		decoder     wire.Decoder
		types       map[string]int
	}
	clients := []*client{{from: 0, every: 1}, {from: 7, every: 1}, {from: 0, every: 3}}
	world, encoder := arena.New(1), wire.Encoder{}
	world.Apply(world.Enter("ana"), 1, arena.Input{DX: 1, Shoot: true})
	for tick := range 30 {
		if world.Step(); tick == 20 {
			world.Enter("ben")
		}
		frame := &wire.Message{Type: wire.Frame, View: world.View()}
		for _, c := range clients {
			if tick < c.from || tick%c.every != 0 {
				continue
			}
			text := encoder.Encode(frame, c.shown)
			got, err := c.decoder.Decode(text)
			require.NoError(t, err)
			require.Equal(t, string(frame.Encode()), string(got.Encode()))
			if c.shown == nil {
				c.types = map[string]int{}
			}
			c.shown = frame.View
			c.types[gjson.GetBytes(text, "type").Str]++
		}
	}
	for i, updates := range []int{28, 21, 8} {
		assert.Equal(t, map[string]int{"frame": 2, "update": updates}, clients[i].types)
	}
}
