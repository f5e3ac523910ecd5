package tap

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/fault"
)

// tcpGame is a TCP tap with its server, whose clients begin with "HELLO name".
type tcpGame struct {
	*rig
	listener *net.TCPListener
}

func newTCPGame(t *testing.T, playerBy string) tcpGame {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	require.NoError(t, listener.SetDeadline(time.Now().Add(patience)))
	return tcpGame{newRig(t, Config{Upstream: "tcp://" + listener.Addr().String(), PlayerBy: playerBy}, nil), listener}
}

func (g tcpGame) keep(conn net.Conn, err error) *net.TCPConn {
	g.t.Helper()
	require.NoError(g.t, err)
	g.t.Cleanup(func() { conn.Close() })
	require.NoError(g.t, conn.SetDeadline(time.Now().Add(patience)))
	return conn.(*net.TCPConn)
}

func (g tcpGame) enter(player string) (client, server *net.TCPConn) {
	g.t.Helper()
	client, server = g.keep(net.Dial("tcp", g.Address())), g.keep(g.listener.Accept())
	g.tell(client, server, "HELLO "+player+"\n")
	g.tell(server, client, "OK\n")
	return client, server
}

func (g tcpGame) tell(from, to net.Conn, text string) {
	g.t.Helper()
	go func() { _, _ = io.WriteString(from, text) }()
	g.hear(to, text)
}

func (g tcpGame) hear(conn net.Conn, text string) {
	g.t.Helper()
	heard := make([]byte, len(text))
	_, err := io.ReadFull(conn, heard)
	require.NoError(g.t, err)
	require.Equal(g.t, text, string(heard))
}

func TestTCPPlayerHasReturnedAndNeverResumed(t *testing.T) {
	g := newTCPGame(t, `text:HELLO (?P<player>\w+)`)
	g.enter("ana")
	ben, benAtServer := g.enter("ben")
	g.interrupt("ana", fault.Cut)
	g.tell(ben, benAtServer, strings.Repeat("plays on ", 100_000))
	g.enter("ana")
	g.await("joined 1, joined 2, dropped 1 cut, detected 1, held 1 connection_lost?, attempted 3?, returned 3")
}

func TestTCPRetryFailsInACutAndHangsInABlackhole(t *testing.T) {
	g := newTCPGame(t, "")
	g.enter("ana")
	g.inject("127.0.0.1", fault.Cut, forever)
	retry, err := net.Dial("tcp", g.Address())
	if err == nil { // else the reset came sooner still
		_, err = g.keep(retry, nil).Read(make([]byte, 1))
	}
	require.Error(t, err)
	require.False(t, os.IsTimeout(err))

	g.Heal("127.0.0.1")
	g.inject("127.0.0.1", fault.Blackhole, forever)
	waiting := g.keep(net.Dial("tcp", g.Address()))
	_, _ = io.WriteString(waiting, "sent while waiting")
	require.NoError(t, g.listener.SetDeadline(time.Now().Add(200*time.Millisecond)))
	_, err = g.listener.Accept()
	require.True(t, os.IsTimeout(err), "the server has seen neither retry")

	g.Heal("127.0.0.1")
	require.NoError(t, g.listener.SetDeadline(time.Now().Add(patience)))
	g.hear(g.keep(g.listener.Accept()), "sent while waiting")
}

func TestTCPHalfCloseLeavesTheOtherWayOpen(t *testing.T) {
	g := newTCPGame(t, "")
	client, server := g.enter("ana")
	require.NoError(t, client.CloseWrite())
	_, err := server.Read(make([]byte, 1))
	require.ErrorIs(t, err, io.EOF)
	g.tell(server, client, "the answer")
}

func TestThrottleGoesBySize(t *testing.T) {
	g := newTCPGame(t, "")
	client, server := g.enter("ana")
	require.NoError(t, g.Inject("127.0.0.1", fault.Fault{Kind: fault.Throttle, For: forever, Kbps: 800}))
	earliest := time.Now().Add(200 * time.Millisecond)
	g.tell(server, client, strings.Repeat("x", 20_000))
	assert.False(t, time.Now().Before(earliest))
}

func TestOneWayStopsOnlyOneDirection(t *testing.T) {
	g := newTCPGame(t, "")
	client, server := g.enter("ana")
	require.NoError(t, g.Inject("127.0.0.1", fault.Fault{Kind: fault.OneWay, For: forever, Direction: fault.Down}))
	_, _ = io.WriteString(server, "late")
	g.tell(client, server, "up still works")
	require.NoError(t, client.SetDeadline(time.Now().Add(100*time.Millisecond)))
	_, err := client.Read(make([]byte, 1))
	require.True(t, os.IsTimeout(err))

	g.Heal("127.0.0.1")
	g.hear(g.keep(client, nil), "late")
}

func TestTCPCarriesAGamesOwnTLS(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	r := newRig(t, Config{Upstream: "tcp://" + server.Listener.Addr().String()}, nil)
	client, err := tls.Dial("tcp", r.Address(), server.Client().Transport.(*http.Transport).TLSClientConfig)
	require.NoError(t, err)
	defer client.Close()
	assert.Equal(t, server.Certificate().Raw, client.ConnectionState().PeerCertificates[0].Raw)
	r.await("joined 1")
}
