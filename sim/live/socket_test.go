package live_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/live"
	"github.com/rejoin-console/rejoin/sim/session"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// serve starts a server on the real clock, which no silence will time out.
func serve(tb testing.TB) (server *live.Server, url string) {
	tb.Helper()
	policy := reconnect.DefaultPolicy()
	policy.HeartbeatTimeout, policy.Grace = 3_600_000, 3_600_000
	server = live.New(live.Config{Policy: func() reconnect.Policy { return policy }})
	web := httptest.NewUnstartedServer(server)
	web.Config.ConnState = func(conn net.Conn, _ http.ConnState) {
		_ = conn.(*net.TCPConn).SetWriteBuffer(4096) // so that a client who does not read soon fills it
	}
	web.Start()
	tb.Cleanup(func() {
		server.Close()
		web.Close()
	})
	return server, "ws" + strings.TrimPrefix(web.URL, "http")
}

func greet(tb testing.TB, url, player string, greeting wire.Message) (*websocket.Conn, wire.Message) {
	tb.Helper()
	ws, _, err := websocket.DefaultDialer.Dial(url+"?player="+player, nil)
	require.NoError(tb, err)
	require.NoError(tb, ws.SetReadDeadline(time.Now().Add(2*time.Minute)))
	require.NoError(tb, ws.WriteJSON(greeting))
	var answer wire.Message
	require.NoError(tb, ws.ReadJSON(&answer))
	return ws, answer
}

func join(tb testing.TB, url, player string) (*websocket.Conn, wire.Message) {
	tb.Helper()
	ws, welcome := greet(tb, url, player, wire.Message{Type: wire.Join})
	tb.Cleanup(func() { ws.Close() })
	return ws, welcome
}

// readUntil gives the first message of a type, or why the socket ended before it.
func readUntil(ws *websocket.Conn, wanted wire.Type) (message wire.Message, err error) {
	for err == nil && message.Type != wanted {
		err = ws.ReadJSON(&message)
	}
	return message, err
}

func assertServed(t *testing.T, ws *websocket.Conn) {
	t.Helper()
	require.NoError(t, ws.WriteJSON(wire.Message{Type: wire.Ping}))
	_, err := readUntil(ws, wire.Pong)
	assert.NoError(t, err)
}

func TestACutHasNoCloseFrameAndAGoodbyeHasOne(t *testing.T) {
	server, url := serve(t)
	first, welcome := join(t, url, "ana")
	require.NoError(t, server.Inject("ana", fault.Fault{Kind: fault.Cut, For: time.Nanosecond}))
	_, err := readUntil(first, wire.Bye)
	assert.True(t, websocket.IsCloseError(err, websocket.CloseAbnormalClosure), err)

	second, back := greet(t, url, "ana", wire.Message{Type: wire.Resume, Token: welcome.Token})
	defer second.Close()
	require.True(t, back.Resumed)
	require.NoError(t, server.Inject("ana", fault.Fault{Kind: fault.Kick}))
	bye, err := readUntil(second, wire.Bye)
	require.NoError(t, err)
	assert.Equal(t, reconnect.Kicked, bye.Reason)
	_, err = readUntil(second, wire.Bye)
	assert.True(t, websocket.IsCloseError(err, websocket.CloseNormalClosure), err)
}

func TestABadRequestIsRefusedBeforeTheUpgrade(t *testing.T) {
	_, url := serve(t)
	for _, c := range []struct {
		query  string
		header http.Header
		status int
	}{
		{"", nil, http.StatusBadRequest},
		{"?player=" + strings.Repeat("a", 65), nil, http.StatusBadRequest},
		{"?player=ana&build=%1b", nil, http.StatusBadRequest},
		{"?player=ana", http.Header{"Origin": {"https://elsewhere.example"}}, http.StatusForbidden},
	} {
		_, response, err := websocket.DefaultDialer.Dial(url+c.query, c.header)
		require.ErrorIs(t, err, websocket.ErrBadHandshake)
		assert.Equal(t, c.status, response.StatusCode, c.query)
	}
}

func TestABadMessageEndsOnlyItsOwnSocket(t *testing.T) {
	_, url := serve(t)
	ben, _ := join(t, url, "ben")
	for _, text := range []string{"not JSON", `{"seq": "one"}`, strings.Repeat(" ", 2000)} {
		ana, _ := join(t, url, "ana")
		require.NoError(t, ana.WriteMessage(websocket.TextMessage, []byte(text)))
		_, err := readUntil(ana, wire.Bye)
		assert.True(t, websocket.IsCloseError(err, websocket.CloseInvalidFramePayloadData, websocket.CloseMessageTooBig), err)
	}
	assertServed(t, ben)
}

func TestAClientThatNeverReadsIsDroppedAlone(t *testing.T) {
	server, url := serve(t)
	ben, _ := join(t, url, "ben")
	ana, welcome := join(t, url, "ana")
	require.NoError(t, ana.NetConn().(*net.TCPConn).SetReadBuffer(4096))
	require.NoError(t, ana.SetWriteDeadline(time.Now().Add(2*time.Minute)))
	var err error
	for err == nil {
		err = ana.WriteMessage(websocket.TextMessage, []byte(`{"type":"ping"}`))
	}
	require.NotErrorIs(t, err, os.ErrDeadlineExceeded)

	assertServed(t, ben)
	assert.Eventually(t, func() bool {
		view, err := server.Arena(welcome.Match)
		return err == nil && view.Player("ana").Away
	}, 2*time.Minute, time.Millisecond)
}

func TestABotResumesOnTheRealClockAndLeavesWhenStopped(t *testing.T) {
	server, url := serve(t)
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	resumed := false
	reason, err := live.Bot{Address: live.Address{URL: url + "?player=ana"}, Heard: func(message *wire.Message) {
		switch {
		case message.Resumed:
			resumed = true
			stop()
		case message.Type == wire.Welcome:
			assert.NoError(t, server.Inject("ana", fault.Fault{Kind: fault.HalfOpen, For: time.Millisecond}))
		}
	}}.Run(ctx)
	require.NoError(t, err)
	assert.True(t, resumed)
	assert.Equal(t, reconnect.Left, reason)
}

func TestControlsNameWhatIsMissing(t *testing.T) {
	server, url := serve(t)
	_, welcome := join(t, url, "ana")
	require.ErrorIs(t, server.Inject("nobody", fault.Fault{Kind: fault.Cut}), reconnect.ErrNotFound)
	require.ErrorIs(t, server.Inject("ana", fault.Fault{Kind: fault.Rebind}), reconnect.ErrInvalid)
	require.ErrorIs(t, server.Plant("m-99", nil), reconnect.ErrNotFound)
	require.ErrorIs(t, server.Plant(welcome.Match, []session.Bug{"typo"}), reconnect.ErrInvalid)

	require.NoError(t, server.Plant(welcome.Match, []session.Bug{session.NoResume, session.NoResume}))
	assert.Equal(t, []session.Bug{session.NoResume}, server.Bugs(welcome.Match))
}

func BenchmarkResume(b *testing.B) {
	_, url := serve(b)
	ws, welcome := join(b, url, "ana")
	for b.Loop() {
		ws.Close()
		ws, welcome = greet(b, url, "ana", wire.Message{Type: wire.Resume, Token: welcome.Token})
	}
	ws.Close()
}
