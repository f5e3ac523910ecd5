package live_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/wire"
)

func TestASocketGetsAFrameWhenThePlayersChangeAndUpdatesBetween(t *testing.T) {
	_, url := serve(t)
	ws, _ := greet(t, url, "ana", wire.Message{Type: wire.Join})
	defer ws.Close()
	next := func() (message wire.Message) {
		require.NoError(t, ws.ReadJSON(&message))
		return message
	}
	// Each input changes ana, and so brings a view.
	afterInput := func(seq int) wire.Message {
		require.NoError(t, ws.WriteJSON(wire.Message{Type: wire.Input, Seq: seq}))
		for {
			if message := next(); message.View != nil && message.View.Player("ana") != nil && message.View.Player("ana").Seq == seq {
				return message
			}
		}
	}
	assert.Equal(t, wire.Frame, next().Type)
	assert.Equal(t, wire.Update, afterInput(1).Type)

	other, _ := greet(t, url, "ben", wire.Message{Type: wire.Join})
	defer other.Close()
	frame := next()
	for frame.Type != wire.Frame {
		frame = next()
	}
	assert.Len(t, frame.View.Players, 2)
	assert.Equal(t, wire.Update, afterInput(2).Type)
}
