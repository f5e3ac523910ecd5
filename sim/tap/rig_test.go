package tap

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

const patience = 30 * time.Second

// rig is a tap whose client and server are both played by the test.
type rig struct {
	*Tap
	t        *testing.T
	dialer   websocket.Dialer
	accepted chan peer

	eventsMu sync.Mutex
	events   []reconnect.Event
}

// peer is one end of a WebSocket.
type peer struct {
	*websocket.Conn
	t       *testing.T
	request *http.Request // at the server's end
}

// newRig upgrades every WebSocket, and gives other requests to plain.
func newRig(t *testing.T, config Config, plain http.HandlerFunc) *rig {
	t.Helper()
	t.Parallel()
	r := &rig{t: t, accepted: make(chan peer, 16)}
	if config.Upstream == "" {
		server := httptest.NewServer(r.upstream(plain))
		t.Cleanup(server.Close)
		config.Upstream = server.URL
	}
	r.open(config)
	return r
}

func (r *rig) upstream(plain http.HandlerFunc) http.HandlerFunc {
	upgrader := websocket.Upgrader{Subprotocols: []string{"game.v2"}, EnableCompression: true}
	return func(w http.ResponseWriter, request *http.Request) {
		if !websocket.IsWebSocketUpgrade(request) {
			plain(w, request)
		} else if conn, err := upgrader.Upgrade(w, request, http.Header{"Set-Cookie": {"lobby=7"}}); err == nil {
			r.accepted <- peer{Conn: conn, t: r.t, request: request}
		}
	}
}

func (r *rig) open(config Config) {
	config.Grace = cmp.Or(config.Grace, 600_000)
	var err error
	r.Tap, err = Open(config, "127.0.0.1:0", func(events ...reconnect.Event) {
		r.eventsMu.Lock()
		defer r.eventsMu.Unlock()
		r.events = append(r.events, events...)
	})
	require.NoError(r.t, err)
	r.t.Cleanup(r.Close)
}

func (r *rig) socketURL(target string) string {
	return strings.Replace(r.URL(), "http", "ws", 1) + target
}

func (r *rig) dial(target string, header ...http.Header) (client, server peer) {
	r.t.Helper()
	conn, _, err := r.dialer.Dial(r.socketURL(target), append(header, nil)[0])
	require.NoError(r.t, err)
	client, server = peer{Conn: conn, t: r.t}, <-r.accepted
	r.t.Cleanup(func() { client.Close(); server.Close() })
	return client, server
}

func (r *rig) inject(player string, kind fault.Kind, length time.Duration) {
	r.t.Helper()
	require.NoError(r.t, r.Inject(player, fault.Fault{Kind: kind, For: length}))
}

// interrupt injects a fault whose outage is over when it returns.
func (r *rig) interrupt(player string, kind fault.Kind) {
	r.t.Helper()
	r.inject(player, kind, time.Nanosecond)
}

func (r *rig) recorded() []reconnect.Event {
	r.eventsMu.Lock()
	defer r.eventsMu.Unlock()
	return append([]reconnect.Event{}, r.events...)
}

// story tells the events in short: "held 1 timeout?" is the first session held
// for a timeout, by inference.
func (r *rig) story() string {
	numbers := map[string]int{}
	var lines []string
	for _, e := range r.recorded() {
		numbers[e.Session] = cmp.Or(numbers[e.Session], len(numbers)+1)
		line := strings.TrimSpace(fmt.Sprintf("%s %d %s%s", e.Step, numbers[e.Session], e.Reason, e.Fault))
		if e.Inferred {
			line += "?"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ", ")
}

// await waits until the story ends a certain way.
func (r *rig) await(ending string) {
	r.t.Helper()
	require.EventuallyWithT(r.t, func(c *assert.CollectT) {
		story := r.story()
		assert.True(c, strings.HasSuffix(story, ending), "want ...%s\nhave %s", ending, story)
	}, patience, 2*time.Millisecond)
}

func (r *rig) requireNoSecret() {
	r.t.Helper()
	text, err := json.Marshal(r.recorded())
	require.NoError(r.t, err)
	require.NotContains(r.t, string(text), "secret")
}

func (p peer) say(text string) {
	p.t.Helper()
	kind := websocket.BinaryMessage
	if text[0] >= ' ' && text[0] <= '~' {
		kind = websocket.TextMessage
	}
	require.NoError(p.t, p.WriteMessage(kind, []byte(text)))
}

func (p peer) next() (string, error) {
	_ = p.SetReadDeadline(time.Now().Add(patience))
	_, data, err := p.ReadMessage()
	return string(data), err
}

func (p peer) hear(text string) {
	p.t.Helper()
	heard, err := p.next()
	require.NoError(p.t, err)
	require.Equal(p.t, text, heard)
}

func (p peer) tell(other peer, text string) {
	p.t.Helper()
	p.say(text)
	other.hear(text)
}

func (p peer) closeWith(code int) {
	p.t.Helper()
	require.NoError(p.t, p.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(code, "")))
}

func (p peer) hearClose(code int) {
	p.t.Helper()
	heard, err := p.next()
	require.True(p.t, websocket.IsCloseError(err, code), "want close %d, have %q and %v", code, heard, err)
}
