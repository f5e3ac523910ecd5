package tap

import (
	"encoding/base64"
	"encoding/json"
	"net"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

func (r *rig) awaitProblem(words string) {
	r.t.Helper()
	require.EventuallyWithT(r.t, func(c *assert.CollectT) { assert.Contains(c, r.Health().Problem, words) }, patience, blink)
}

func TestTrafficIsRecognised(t *testing.T) {
	t.Run("by its request", func(t *testing.T) {
		r := newRig(t, Config{}, nil)
		r.connectSocket("40", connected)
		r.await("joined 1")
		h := r.Health()
		assert.Equal(t, []any{protocol.SocketIO, true, 1, ""}, []any{h.Protocol, h.Recognised, h.Connections, h.Problem})
		assert.Positive(t, min(h.BytesToClient, h.BytesToServer))
	})
	t.Run("by its first message", func(t *testing.T) {
		r := newRig(t, Config{}, nil)
		client, server := r.dial("/")
		client.tell(server, `{"id":1,"connect":{"subs":{"room":{"recover":true}}}}`)
		server.tell(client, `{"id":1,"connect":{"subs":{"room":{"was_recovering":true,"recovered":true}}}}`)
		r.await("accepted 1, synced 1")
		assert.Equal(t, protocol.Centrifuge, r.Health().Protocol)
	})
}

func TestTheWrongProtocolIsNamed(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Colyseus}, nil)
	r.connectSocket("40", connected)
	r.awaitProblem("Traffic is passing, but it is not Colyseus. It looks like Socket.IO")
	assert.Empty(t, r.story())
}

func TestADeadUpstreamIsNamedAndMakesNoPlayer(t *testing.T) {
	for _, scheme := range []string{"ws", "tcp", "udp"} {
		t.Run(scheme, func(t *testing.T) {
			// The near end of a connection has a port that is ours, and on which nothing listens.
			network := map[bool]string{false: "tcp", true: "udp"}[scheme == "udp"]
			other, err := net.Listen("tcp", "127.0.0.1:0")
			require.NoError(t, err)
			t.Cleanup(func() { other.Close() })
			dead, err := net.Dial(network, other.Addr().String())
			require.NoError(t, err)
			t.Cleanup(func() { dead.Close() })

			r := newRig(t, Config{Upstream: scheme + "://" + dead.LocalAddr().String()}, nil)
			if client, err := net.Dial(network, r.Address()); err == nil { // over TCP, the reset may come first
				defer client.Close()
				_, _ = client.Write([]byte("GET / HTTP/1.1\r\nHost: tap\r\n\r\n"))
			}
			r.awaitProblem("The tap gets no answer from " + dead.LocalAddr().String())
			assert.Empty(t, r.story())
		})
	}
}

func TestFieldsAreListedAndNeverTheirValues(t *testing.T) {
	r := newRig(t, Config{PlayerBy: "json:absent"}, nil)
	token := "eyJhbGciOiJIUzI1NiJ9." + base64.RawURLEncoding.EncodeToString([]byte(`{"uid":"secret"}`)) + ".c2ln"
	client, server := r.dial("/?token="+token+"&secret", http.Header{"X-Device": {"secret"}})
	client.tell(server, `{"op":"secret","auth":{"name":"secret"},"seats":{"secret8f3kQ92x":1}}`)
	server.tell(client, `{"hidden":1}`)
	r.awaitProblem("no client has named its player by json:absent")
	h := r.Health()
	assert.Equal(t, []string{"header:X-Device", "json:auth.name", "jwt:uid", "json:op", "query:token"}, h.Fields)
	text, err := json.Marshal(h)
	require.NoError(t, err)
	assert.NotContains(t, string(text), "secret")
}

func TestNamesThatCannotBeMatchedAreListed(t *testing.T) {
	r := newRig(t, Config{}, nil)
	client, server := r.dial("/?player=ana")
	server.tell(client, "hi")
	r.Align([]reconnect.Event{{Step: reconnect.Joined, Player: "user-41"}})
	r.awaitProblem("The game's events name user-41, and the tap sees ana.")
}
