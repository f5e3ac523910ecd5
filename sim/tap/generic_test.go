package tap

import (
	"net/http"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

func TestGenericNamesThePlayer(t *testing.T) {
	long := strings.Repeat("secret", 9)
	header := http.Header{"X-Player-Id": {"ben"}, "Cookie": {"user=cy; session=secret"}}
	for playerBy, want := range map[string]string{
		"":                   "ana",
		"header:X-Player-Id": "ben",
		"cookie:user":        "cy",
		"json:auth.name":     "dee",
		"cookie:session":     reconnect.Fingerprint("secret"),
		"query:player_token": reconnect.Fingerprint("secret"),
		"query:user":         reconnect.Fingerprint(long),
		"query:absent":       "127.0.0.1",
	} {
		t.Run(playerBy, func(t *testing.T) {
			r := newRig(t, Config{PlayerBy: playerBy}, nil)
			r.dialer.EnableCompression = true
			client, server := r.dial("/?player=ana&player_token=secret&user="+long, header)
			client.tell(server, `{"auth":{"name":"dee"}}`)
			r.await("joined 1")
			assert.Equal(t, want, r.recorded()[0].Player)
		})
	}
}

func TestGenericTakeoverIsNoTimeout(t *testing.T) {
	r := newRig(t, Config{PlayerBy: "json:user"}, nil)
	client, old := r.dial("/")
	client.tell(old, `{"user":"ana"}`)
	old.tell(client, "hi")
	r.inject("ana", fault.HalfOpen, forever)
	r.Heal("ana")
	client, server := r.dial("/")
	client.tell(server, `{"user":"ana"}`)
	old.Close()
	require.Eventually(t, func() bool { return strings.Contains(r.story(), "closed 1") }, patience, blink)
	assert.NotContains(t, r.story(), "held")
}

func TestGenericErrorBeforeACloseIsNoReturn(t *testing.T) {
	r := newRig(t, Config{}, nil)
	client, server := r.dial("/?player=ana")
	server.tell(client, "hi")
	r.interrupt("ana", fault.Cut)
	_, server = r.dial("/?player=ana")
	server.say(`{"error":"no such session"}`)
	server.closeWith(4004)
	r.await("attempted 2?, refused 2 close_4004")
}

func TestGenericTellsNamelessPlayersAtOneAddressApart(t *testing.T) {
	r := newRig(t, Config{}, nil)
	for range 2 {
		client, server := r.dial("/")
		server.tell(client, "hi")
	}
	r.interrupt("127.0.0.1 (2)", fault.Cut)
	client, server := r.dial("/")
	server.tell(client, "hi")
	r.await("returned 3")
	client.closeWith(websocket.CloseNormalClosure)
	r.await("held 2 connection_lost?, attempted 3?, returned 3, closed 3 left, released 3 left")
	assert.Equal(t, "127.0.0.1 (2)", r.recorded()[6].Player)
}
