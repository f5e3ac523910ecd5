package taps

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/sim/tap"
)

func greet(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	_ = conn.WriteMessage(websocket.TextMessage, []byte("welcome"))
	_, _, _ = conn.ReadMessage()
}

func TestAChecklistAsksBeforeItTakesANewcomerForItsDevice(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(greet))
	defer server.Close()
	config := Config(settings.TapSettings{Upstream: "ws://" + server.Listener.Addr().String(), Protocol: "generic", PlayerBy: "query:player"})
	running, err := tap.Open(config, "127.0.0.1:0", func(...reconnect.Event) {})
	require.NoError(t, err)
	defer running.Close()
	until := func(met func() bool) { require.Eventually(t, met, 20*time.Second, 10*time.Millisecond) }
	playing := func(name string) bool {
		standing, _ := running.Standing(name)
		return standing.Playing
	}
	join := func(name string) *websocket.Conn {
		conn, response, err := websocket.DefaultDialer.Dial(running.URL()+"?player="+name, nil)
		require.NoError(t, err)
		t.Cleanup(func() { response.Body.Close(); conn.Close() })
		until(func() bool { return playing(name) })
		return conn
	}

	join("ana").Close()
	until(func() bool { return !playing("ana") })
	run := &checklistRun{state: Checklist{Players: []string{"ana"}}}
	taps := &Taps{entries: map[string]*entry{"staging": {checklists: []*checklistRun{run}}}}
	followed := make(chan string, 1)
	go func() {
		player, _ := run.follow(t.Context(), running, "ana")
		followed <- player
	}()
	join("ben")
	join("cy")
	until(func() bool { return len(run.snapshot().Newcomers) == 2 })
	assert.Empty(t, followed)

	require.ErrorIs(t, taps.ContinueChecklist("staging", "ana", "dee"), reconnect.ErrConflict)
	require.NoError(t, taps.ContinueChecklist("staging", "ana", "cy"))
	assert.Equal(t, "cy", <-followed)
}
