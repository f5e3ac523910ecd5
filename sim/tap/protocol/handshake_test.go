package protocol

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

func TestAHandshakeIsReadOnceThoughItsPacketsRepeat(t *testing.T) {
	type line struct {
		from fault.End
		sent packet
		want string
	}
	const client, server = fault.Client, fault.Server
	connect, accept, data := packet{is: connectPacket, attempt: 1}, packet{is: acceptPacket}, packet{is: dataPacket}
	timeout := packet{is: disconnectPacket, reason: reconnect.Timeout}
	for name, script := range map[string][]line{
		"the accept crosses a second connect": {
			{client, connect, "hello"}, {server, accept, "welcome, traffic"}, {client, connect, ""}, {server, accept, ""},
			{client, packet{is: connectPacket, attempt: 2}, "hello"}, {server, data, ""},
		},
		"both ends time out": {
			{client, connect, "hello"}, {server, accept, "welcome, traffic"},
			{server, timeout, "bye timeout"}, {server, timeout, ""}, {client, data, ""},
			{client, timeout, "bye timeout"}, {client, timeout, ""},
		},
		"the connection is older than the tap": {
			{client, data, "hello, traffic"}, {client, data, "traffic"}, {server, data, "welcome, traffic"},
		},
	} {
		var next packet
		reader := &handshakeReader{parse: func(Message) packet { return next }}
		for i, l := range script {
			next = l.sent
			assert.Equal(t, l.want, spell(reader.Read(Message{From: l.from})), "%s, line %d", name, i+1)
		}
	}
}
