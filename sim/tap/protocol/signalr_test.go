package protocol

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

func TestASignalRKickIsFoundBehindALongBatch(t *testing.T) {
	reader := &signalRReader{in: true}
	batch := []byte(strings.Repeat(`{"type":1,"target":"tick","arguments":[1]}`+"\x1e", 500) + `{"type":7}` + "\x1e")
	seen := batch[:min(len(batch), reader.Peek(fault.Server))]
	assert.Equal(t, []Sign{{Says: Bye, Reason: reconnect.Kicked}}, reader.Read(Message{From: fault.Server, Kind: Text, Data: seen}))
}
