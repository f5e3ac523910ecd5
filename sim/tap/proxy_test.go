package tap

import (
	"bufio"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestHandshakePassesBothWays(t *testing.T) {
	r := newRig(t, Config{}, nil)
	dialer := websocket.Dialer{Subprotocols: []string{"game.v1", "game.v2"}, EnableCompression: true}
	client, response, err := dialer.Dial(r.socketURL("/a%2Fb?x=1;y=%zz"), http.Header{
		"Cookie": {"id=9"}, "X-Forwarded-For": {"192.0.2.1"}, "Origin": {r.URL()},
	})
	require.NoError(t, err)
	defer client.Close()
	server := <-r.accepted
	defer server.Close()

	assert.Equal(t, "/a%2Fb?x=1;y=%zz", server.request.RequestURI)
	assert.Equal(t, "id=9", server.request.Header.Get("Cookie"))
	assert.Equal(t, "192.0.2.1", server.request.Header.Get("X-Forwarded-For"))
	assert.Equal(t, "game.v2", client.Subprotocol())
	assert.Equal(t, "lobby=7", response.Header.Get("Set-Cookie"))
	assert.Contains(t, response.Header.Get("Sec-WebSocket-Extensions"), "permessage-deflate")
}

func TestBytesPassUnchangedEvenIfTheyAreNoFrames(t *testing.T) {
	for _, name := range []protocol.Name{protocol.Generic, protocol.Colyseus, protocol.SocketIO, protocol.Rejoin, protocol.SignalR, protocol.Centrifuge} {
		t.Run(string(name), func(t *testing.T) {
			client, server := newRig(t, Config{Protocol: name}, nil).dial("/p/r?sessionId=a&EIO=4&player=a")
			noise := make([]byte, 3<<18+17)
			rand.Read(noise)
			for _, way := range [][2]peer{{client, server}, {server, client}} {
				go func() { _, _ = way[0].NetConn().Write(noise) }()
				heard := make([]byte, len(noise))
				_, err := io.ReadFull(way[1].NetConn(), heard)
				require.NoError(t, err)
				require.Equal(t, noise, heard)
			}
		})
	}
}

func TestPingsAreForwardedAndNotAnswered(t *testing.T) {
	client, server := newRig(t, Config{}, nil).dial("/")
	var heard []string
	client.SetPingHandler(func(data string) error { heard = append(heard, "ping "+data); return nil })
	server.SetPongHandler(func(data string) error { heard = append(heard, "pong "+data); return nil })

	require.NoError(t, server.WriteMessage(websocket.PingMessage, []byte("1")))
	server.tell(client, "after the ping")
	client.tell(server, "after any answer")
	assert.Equal(t, []string{"ping 1"}, heard)
}

func TestCloseCodesPassAsTheyAre(t *testing.T) {
	r := newRig(t, Config{}, nil)
	for _, code := range []int{websocket.CloseNormalClosure, websocket.CloseNoStatusReceived, 4003} {
		client, server := r.dial("/")
		server.closeWith(code)
		client.hearClose(code)
		server.hearClose(code)
	}
	client, server := r.dial("/")
	client.Close()
	server.hearClose(websocket.CloseAbnormalClosure)
}

func TestAServerThatDoesNotReadStallsTheClient(t *testing.T) {
	client, _ := newRig(t, Config{}, nil).dial("/")
	chunk := make([]byte, 1<<20)
	for range 256 {
		_ = client.SetWriteDeadline(time.Now().Add(200 * time.Millisecond))
		if err := client.WriteMessage(websocket.BinaryMessage, chunk); err != nil {
			assert.True(t, os.IsTimeout(err), err)
			return
		}
	}
	t.Fatal("the tap swallowed 256 MiB")
}

func TestRequestsGoOnlyToTheUpstream(t *testing.T) {
	r := newRig(t, Config{}, func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		w.WriteHeader(http.StatusTeapot)
		fmt.Fprint(w, request.URL.Path, " ", string(body))
	})
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the tap is an open proxy") }))
	defer other.Close()

	conn, err := net.Dial("tcp", r.Address())
	require.NoError(t, err)
	defer conn.Close()
	fmt.Fprintf(conn, "POST %s/login HTTP/1.1\r\nHost: %s\r\nContent-Length: 3\r\n\r\nana", other.URL, other.Listener.Addr())
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	body, _ := io.ReadAll(response.Body)
	assert.Equal(t, http.StatusTeapot, response.StatusCode)
	assert.Equal(t, "/login ana", string(body))
}

func TestAServerThatHangsUpIsABadGateway(t *testing.T) {
	r := newRig(t, Config{}, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	status, body := r.request(http.MethodGet, "/?token=secret", "")
	assert.Equal(t, http.StatusBadGateway, status)
	assert.Contains(t, body, "got no answer")
	assert.NotContains(t, body, "secret")
}

func TestTLSOnBothSides(t *testing.T) {
	r := &rig{t: t, accepted: make(chan peer, 1)}
	upstream := httptest.NewTLSServer(r.upstream(nil))
	defer upstream.Close()
	key, err := x509.MarshalPKCS8PrivateKey(upstream.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "tap.pem")
	require.NoError(t, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: upstream.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))

	r.open(Config{Upstream: upstream.URL, CertFile: file, KeyFile: file, UpstreamCAFile: file})
	r.dialer.TLSClientConfig = upstream.Client().Transport.(*http.Transport).TLSClientConfig
	require.True(t, strings.HasPrefix(r.URL(), "https://"))
	client, server := r.dial("/")
	client.tell(server, "up")
	server.tell(client, "down")
}

func TestMovingTheListenerKeepsPlayers(t *testing.T) {
	r := newRig(t, Config{}, nil)
	client, server := r.dial("/")
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()

	require.NoError(t, r.Listen("127.0.0.1:0"))
	require.ErrorIs(t, r.Listen(taken.Addr().String()), reconnect.ErrConflict)
	require.ErrorContains(t, r.Listen(r.Tap.upstream.Host), "its own upstream")
	client.tell(server, "still here")
	r.dial("/")
}

func TestBadConfigsSayWhatIsWrong(t *testing.T) {
	const url = "ws://127.0.0.1:1"
	for want, config := range map[string]Config{
		`no protocol "photon"`:    {Upstream: url, Protocol: "photon"},
		"ws, wss, tcp or udp URL": {Upstream: "localhost:2567", Protocol: protocol.Generic},
		"no password or query":    {Upstream: url + "?token=secret", Protocol: protocol.Generic},
		"udp://127.0.0.1:7777":    {Upstream: url, Protocol: protocol.UDP},
		"query:NAME":              {Upstream: url, Protocol: protocol.Generic, PlayerBy: "path"},
		"have no query":           {Upstream: "tcp://127.0.0.1:1", PlayerBy: "query:id"},
		"needs a port":            {Upstream: "tcp://127.0.0.1"},
		"further host":            {Upstream: url, Hosts: []string{"udp://127.0.0.1:2"}},
		"certificate and key":     {Upstream: url, Protocol: protocol.Generic, CertFile: filepath.Join(t.TempDir(), "missing")},
		"grace period":            {Upstream: url, Grace: -1},
	} {
		_, err := Open(config, "127.0.0.1:0", nil)
		require.ErrorIs(t, err, reconnect.ErrInvalid, want)
		require.ErrorContains(t, err, want)
	}
}

// request gives a status of 0 if the tap hung up.
func (r *rig) request(method, target, body string) (status int, text string) {
	request, _ := http.NewRequestWithContext(r.t.Context(), method, r.URL()+target, strings.NewReader(body))
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}
