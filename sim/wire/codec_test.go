package wire_test

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// No text makes the decoder panic, and what it reads is written as encoding/json would write it.
func FuzzMessage(f *testing.F) {
	world := arena.New(1)
	world.Apply(world.Enter("<ana> \u2028"), 1, arena.Input{DX: 1, Shoot: true})
	f.Add((&wire.Message{Type: wire.Frame, View: world.View()}).Encode())
	for _, seed := range []string{
		`{"type":"welcome","token":"a\u00e9\n","state":{"x":1,"inventory":{"gems":2}},"missed":["hit"],"resumed":true}`,
		`{"type":"input","seq":3,"dx":-1,"shoot":true}`, `{"type":1}`, `{"view":{"players":[null]}}`, `{"token":"\ud800`, "null", "",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		message, err := wire.Decode(text)
		if err != nil || !utf8.Valid(text) {
			return
		}
		clear(text)
		want, err := json.Marshal(message)
		require.NoError(t, err)
		require.JSONEq(t, string(want), string(message.Encode()))

		var standard wire.Message
		require.NoError(t, json.Unmarshal(want, &standard))
		again, err := wire.Decode(want)
		require.NoError(t, err)
		require.Equal(t, &standard, again)
	})
}
