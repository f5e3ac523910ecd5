package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func dialLive(c consoletest.Client, header http.Header) (*websocket.Conn, *http.Response, error) {
	dialer := websocket.Dialer{Subprotocols: []string{"rejoin", "key." + c.Key}}
	return dialer.Dial("ws"+strings.TrimPrefix(c.Base, "http")+"/api/v1/sources/sim/live", header)
}

func follow(t *testing.T, c consoletest.Client, view string) *websocket.Conn {
	t.Helper()
	socket, _, err := dialLive(c, nil)
	require.NoError(t, err)
	t.Cleanup(func() { socket.Close() })
	require.NoError(t, socket.SetReadDeadline(time.Now().Add(consoletest.Patience)))
	require.NoError(t, socket.WriteMessage(websocket.TextMessage, []byte(view)))
	return socket
}

func nextRows(t *testing.T, socket *websocket.Conn) consoletest.List[reconnect.Player] {
	t.Helper()
	for {
		var frame struct {
			Rows *consoletest.List[reconnect.Player]
		}
		require.NoError(t, socket.ReadJSON(&frame))
		if frame.Rows != nil {
			return *frame.Rows
		}
	}
}

func readToEnd(socket *websocket.Conn) error {
	for {
		if _, _, err := socket.ReadMessage(); err != nil {
			return err
		}
	}
}

func TestTheFeedPushesOnlyTheRowsOnScreen(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	source, err := c.Hub.Source(t.Context(), hub.Sim)
	require.NoError(t, err)
	socket := follow(t, c.Client, `{"offset": 10, "limit": 3}`)
	assert.Zero(t, nextRows(t, socket).Total)

	var joins []reconnect.Event
	for n := range 50 {
		name := fmt.Sprintf("p%02d", n)
		joins = append(joins, reconnect.Event{At: time.Now().UTC(), Step: reconnect.Joined, Player: name, Match: "m", Session: name})
	}
	source.Observe(joins...)

	rows := nextRows(t, socket)
	assert.Equal(t, 50, rows.Total)
	require.Len(t, rows.Items, 3)
	assert.Equal(t, "p10", rows.Items[0].ID)
}

func TestABadViewClosesTheSocketWithTheCause(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	for view, cause := range map[string]string{"hello": "invalid character", `{"limit": 5000}`: "limit from 1 to 200"} {
		err := readToEnd(follow(t, c.Client, view))
		assert.True(t, websocket.IsCloseError(err, websocket.CloseUnsupportedData), err)
		assert.ErrorContains(t, err, cause)
	}
}

func TestRevokingAKeyEndsItsSocket(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	socket := follow(t, c.As(settings.Viewer, ""), `{"limit": 1}`)
	nextRows(t, socket)

	require.NoError(t, c.Settings.RevokeKey(t.Context(), "viewer"))
	err := readToEnd(socket)
	assert.True(t, websocket.IsCloseError(err, websocket.CloseAbnormalClosure), err)
}
