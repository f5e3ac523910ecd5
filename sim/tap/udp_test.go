package tap

import (
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/fault"
)

// udpGame is a UDP tap with its server.
type udpGame struct {
	*rig
	server net.PacketConn
}

func newUDPGame(t *testing.T) udpGame {
	t.Helper()
	server, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { server.Close() })
	require.NoError(t, server.SetDeadline(time.Now().Add(patience)))
	return udpGame{newRig(t, Config{Protocol: UDP, Upstream: "udp://" + server.LocalAddr().String()}, nil), server}
}

func (g udpGame) client() (conn net.Conn, player string) {
	conn, err := net.Dial("udp", g.Address())
	require.NoError(g.t, err)
	g.t.Cleanup(func() { conn.Close() })
	require.NoError(g.t, conn.SetDeadline(time.Now().Add(patience)))
	return conn, conn.LocalAddr().String()
}

// echo sends a datagram there and back, and says where the server saw it come from.
func (g udpGame) echo(client net.Conn, text string) string {
	g.t.Helper()
	_, _ = client.Write([]byte(text))
	buffer := make([]byte, 64)
	n, from, err := g.server.ReadFrom(buffer)
	require.NoError(g.t, err)
	require.Equal(g.t, text, string(buffer[:n]))
	_, _ = g.server.WriteTo(buffer[:n], from)
	n, err = client.Read(buffer)
	require.NoError(g.t, err)
	require.Equal(g.t, text, string(buffer[:n]))
	return from.String()
}

func TestUDPBlackholeLosesOnePlayersDatagrams(t *testing.T) {
	g := newUDPGame(t)
	ana, anaID := g.client()
	ben, _ := g.client()
	assert.NotEqual(t, g.echo(ana, "ana"), g.echo(ben, "ben"))

	g.inject(anaID, fault.Blackhole, forever)
	_, _ = ana.Write([]byte("lost"))
	g.echo(ben, "ben plays on")
	g.Heal(anaID)
	g.echo(ana, "back")
	assert.Equal(t, "joined 1, joined 2", g.story())
}

func TestUDPLag(t *testing.T) {
	g := newUDPGame(t)
	ana, id := g.client()
	g.echo(ana, "hello")
	const delay = 30 * time.Millisecond
	require.NoError(t, g.Inject(id, fault.Fault{Kind: fault.Lag, For: forever, Delay: delay}))
	earliest := time.Now().Add(2 * delay)
	g.echo(ana, "slow")
	assert.False(t, time.Now().Before(earliest))
}

func TestUDPRebindShowsTheServerANewPort(t *testing.T) {
	g := newUDPGame(t)
	ana, id := g.client()
	before := g.echo(ana, "wifi")
	g.inject(id, fault.Rebind, 0)
	assert.NotEqual(t, before, g.echo(ana, "cellular"))
	g.await("joined 1, dropped 1 rebind, closed 1 replaced?, attempted 2?, accepted 2?, synced 2?")
}

func TestUDPPinnedPlayerIsFollowedToANewPort(t *testing.T) {
	g := newUDPGame(t)
	ana, id := g.client()
	g.echo(ana, "hello")
	g.Pin(id, true)
	g.inject(id, fault.Blackhole, forever)

	again, _ := g.client()
	_, _ = again.Write([]byte("lost"))
	g.await("joined 1, dropped 1 blackhole")
	g.Heal(id)
	g.echo(again, "back")
	require.Len(t, g.Standings(), 1)
	assert.True(t, g.Standings()[0].Playing)
}
