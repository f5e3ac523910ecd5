package bot_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/bot"
	"github.com/rejoin-console/rejoin/sim/wire"
)

func TestABotMovesOnlyNowAndThen(t *testing.T) {
	start := time.Unix(1000, 0)
	b := bot.New(start, "ana", "", 1)
	assert.True(t, b.Advance(start)[0].Message.HalfRate)
	b.Receive(start, 1, &wire.Message{Type: wire.Welcome, Token: "first", Timeout: 8000})

	frame := &wire.Message{Type: wire.Frame, View: &arena.View{Players: []arena.Avatar{{ID: "ana"}}}}
	assert.Len(t, b.Receive(start, 1, frame), 1)
	assert.Empty(t, b.Receive(start.Add(399*time.Millisecond), 1, frame))
	assert.Len(t, b.Receive(start.Add(900*time.Millisecond), 1, frame), 1)
}
