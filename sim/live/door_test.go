package live_test

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/live"
	"github.com/rejoin-console/rejoin/sim/wire"
)

func openDoor(t *testing.T) *live.Door {
	t.Helper()
	server, _ := serve(t)
	door, err := server.Open(t.Context(), "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { door.Close() })
	return door
}

func knock(t *testing.T, door *live.Door, request string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(door.URL(), "ws://"))
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	_, err = io.WriteString(conn, request)
	require.NoError(t, err)
	return conn
}

func TestTheDoorSaysWhyItTurnsARequestAway(t *testing.T) {
	const upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
	const endless = "GET /?player=ana HTTP/1.1\r\nCookie: "
	door := openDoor(t)
	for request, want := range map[string]string{
		"GET / HTTP/1.1\r\nHost: here\r\n\r\n":            "400 Bad Request name the player",
		"GET /?player=ana HTTP/1.1\r\nHost: here\r\n\r\n": "400 Bad Request",
		"hello\r\n": "400 Bad Request this port takes only a WebSocket",
		endless + strings.Repeat("x", 16<<10-len(endless)):                                           "400 Bad Request this port takes only a WebSocket",
		"GET /?player=ana HTTP/1.1\r\nHost: here\r\nOrigin: http://elsewhere\r\n" + upgrade + "\r\n": "403 Forbidden",
	} {
		response, err := http.ReadResponse(bufio.NewReader(knock(t, door, request)), nil)
		require.NoError(t, err, "%.60q", request)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		assert.Contains(t, response.Status+" "+string(body), want, "%.60q", request)
	}
}

func TestClosingTheDoorEndsOnlyTheClientsThatAreNotIn(t *testing.T) {
	door := openDoor(t)
	silent := knock(t, door, "")
	ws, welcome := greet(t, door.URL(), "ana", wire.Message{Type: wire.Join})
	defer ws.Close()
	require.Equal(t, wire.Welcome, welcome.Type)

	require.NoError(t, door.Close())
	_, err := silent.Read(make([]byte, 1))
	require.ErrorIs(t, err, io.EOF)

	require.NoError(t, ws.WriteJSON(wire.Message{Type: wire.Ping}))
	for answer := (wire.Message{}); answer.Type != wire.Pong; {
		require.NoError(t, ws.ReadJSON(&answer))
	}
}
