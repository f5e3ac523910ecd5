package tap

import (
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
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
	return udpGame{newRig(t, Config{Protocol: protocol.UDP, Upstream: "udp://" + server.LocalAddr().String()}, nil), server}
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
	buffer := make([]byte, 64<<10)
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
	ben, benID := g.client()
	assert.NotEqual(t, g.play(ana, anaID), g.play(ben, benID))

	g.inject(anaID, fault.Blackhole, forever)
	_, _ = ana.Write([]byte("lost"))
	g.echo(ben, "ben plays on")
	g.Heal(anaID)
	g.echo(ana, "back")
	g.await("joined 1, joined 2")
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

// play echoes until a player is seen to play.
func (g udpGame) play(client net.Conn, player string) (seenFrom string) {
	g.t.Helper()
	for ticks := time.Tick(20 * time.Millisecond); ; <-ticks { // the sockets' deadlines end it
		seenFrom = g.echo(client, "input")
		if standing, _ := g.Standing(player); standing.Playing {
			return seenFrom
		}
	}
}

func TestUDPRebindShowsTheServerANewPort(t *testing.T) {
	g := newUDPGame(t)
	ana, id := g.client()
	before := g.play(ana, id)
	g.inject(id, fault.Rebind, 0)
	assert.NotEqual(t, before, g.play(ana, id))
	g.await("joined 1, dropped 1 rebind, attempted 2?, closed 1 replaced?, returned 2")
}

func TestUDPPlayerIsFollowedToANewPort(t *testing.T) {
	g := newUDPGame(t)
	ana, id := g.client()
	g.play(ana, id)
	g.inject(id, fault.Blackhole, time.Nanosecond)

	again, _ := g.client()
	g.play(again, id)
	g.await("joined 1, dropped 1 blackhole, attempted 2?, closed 1 replaced?, returned 2")
	require.Len(t, g.Standings(), 1)
}

func TestUDPCarriesLargeAndEmptyDatagrams(t *testing.T) {
	g := newUDPGame(t)
	ana, _ := g.client()
	for _, size := range []int{0, 1, 2048, 2049, 9000} {
		g.echo(ana, strings.Repeat("x", size))
	}
}

func TestUDPLossLosesSomeDatagrams(t *testing.T) {
	g := newUDPGame(t)
	ana, id := g.client()
	g.play(ana, id)
	require.NoError(t, g.Inject(id, fault.Fault{Kind: fault.Loss, For: forever, Percent: 50}))
	const sent = 100
	for range sent {
		_, _ = ana.Write([]byte("maybe"))
	}
	ben, _ := g.client()
	_, _ = ben.Write([]byte("the last"))
	arrived := 0
	for buffer := make([]byte, 16); ; arrived++ {
		n, _, err := g.server.ReadFrom(buffer)
		require.NoError(t, err)
		if string(buffer[:n]) == "the last" {
			break
		}
	}
	assert.InDelta(t, sent/2, arrived, 35, "which is seven standard deviations")
}
