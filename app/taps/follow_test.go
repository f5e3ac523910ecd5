package taps

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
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
	config := tap.Config{Upstream: server.URL}
	running, err := tap.Open(config, "127.0.0.1:0", func(...reconnect.Event) {})
	require.NoError(t, err)
	defer running.Close()
	const nameless = "127.0.0.1"
	until := func(met func() bool) { require.Eventually(t, met, 20*time.Second, 10*time.Millisecond) }
	playing := func(name string) bool {
		standing, _ := running.Standing(name)
		return standing.Playing
	}
	join := func(name string) *websocket.Conn {
		query := "?player=" + name
		if name == nameless {
			query = ""
		}
		conn, response, err := websocket.DefaultDialer.Dial("ws://"+running.Address()+query, nil)
		require.NoError(t, err)
		t.Cleanup(func() { response.Body.Close(); conn.Close() })
		until(func() bool { return playing(name) })
		return conn
	}

	run := &checklistRun{state: Checklist{Players: []string{"ana"}}}
	taps := &Taps{entries: map[string]*entry{"staging": {checklists: []*checklistRun{run}}}}
	followed := make(chan string, 1)
	follow := func(name string) {
		player, _ := run.follow(t.Context(), running, name)
		followed <- player
	}

	join("ana").Close()
	until(func() bool { return !playing("ana") })
	go follow("ana")
	join("ben")
	join("cy")
	until(func() bool { return len(run.snapshot().Newcomers) == 2 })
	assert.Empty(t, followed)
	require.ErrorIs(t, taps.ContinueChecklist("staging", "ana", "dee"), reconnect.ErrConflict)
	require.NoError(t, taps.ContinueChecklist("staging", "ana", "cy"))
	assert.Equal(t, "cy", <-followed)

	// One who takes a new slot under an address's name may be somebody else too.
	join(nameless)
	go follow(nameless)
	until(func() bool { return slices.Contains(run.snapshot().Newcomers, nameless) })
	require.NoError(t, taps.ContinueChecklist("staging", "ana", nameless))
	assert.Equal(t, nameless, <-followed)
	follow(nameless)
	assert.Equal(t, nameless, <-followed, "it asks once")
}
