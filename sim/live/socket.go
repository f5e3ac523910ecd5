package live

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/edge"
	"github.com/rejoin-console/rejoin/sim/wire"
)

const (
	maxSockets      = 20_000
	usualMessage    = 208  // bytes, from a client; a resume fits
	longestMessage  = 1024 // bytes, from a client
	maxUnwritten    = 4096 // messages; a client further behind is dropped
	greetingTimeout = 30 * time.Second
	farewellTimeout = 5 * time.Second
)

func newUpgrader() websocket.Upgrader {
	return websocket.Upgrader{ReadBufferSize: usualMessage, WriteBufferPool: &sync.Pool{}}
}

// ServeHTTP takes a client named in the URL, as wire.ParseCaller reads it. It
// refuses a page from another origin.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	caller, err := wire.ParseCaller(r.URL.Query())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if k, conn := s.accept(s.upgrader, w, r, caller); k != nil {
		go k.read(conn) // returning frees the HTTP server's buffers
	}
}

// Serve takes a client whose key and origin the route has checked itself, and
// returns when the socket or ctx ends. The headers already set on w, such as a
// subprotocol, go out with the upgrade.
func (s *Server) Serve(ctx context.Context, w http.ResponseWriter, r *http.Request, caller wire.Caller) {
	upgrader := s.upgrader
	upgrader.CheckOrigin = func(*http.Request) bool { return true }
	if k, conn := s.accept(upgrader, w, r, caller); k != nil {
		defer context.AfterFunc(ctx, func() { k.ws.Close() })()
		k.read(conn)
	}
}

// accept gives a socket that must then be read, or nil if it has turned the client away.
func (s *Server) accept(upgrader websocket.Upgrader, w http.ResponseWriter, r *http.Request, caller wire.Caller) (*socket, *edge.Conn) {
	ws, err := upgrader.Upgrade(w, r, w.Header())
	if err != nil {
		return nil, nil // Upgrade has answered
	}
	ws.SetReadLimit(longestMessage)
	_ = ws.SetReadDeadline(time.Now().Add(greetingTimeout)) // a dead socket fails its next read
	k := &socket{server: s, ws: ws}

	s.lock()
	defer s.unlock()
	if s.closed || len(s.sockets) >= maxSockets {
		go func() {
			k.farewell(websocket.CloseTryAgainLater, "the server is full")
			ws.Close()
		}()
		return nil, nil
	}
	s.sockets[k] = struct{}{}
	s.open.Add(1)
	return k, s.edge.Dial(caller, k)
}

// socket is a client's WebSocket. It keeps one goroutine to read, and goes to
// the server's outbox when there is something to write.
type socket struct {
	server *Server
	ws     *websocket.Conn
	shown  *arena.View // in its last frame; guarded by the server's lock

	mu        sync.Mutex
	unwritten [][]byte
	writing   bool // it is in the outbox, or being written
	closing   bool
	explained bool // the client has been told why it is closed
}

func (k *socket) read(conn *edge.Conn) {
	s := k.server
	for greeted := false; ; greeted = true {
		_, data, err := k.ws.ReadMessage()
		if err != nil {
			break
		}
		message, err := wire.Decode(data)
		if err != nil {
			k.farewell(websocket.CloseInvalidFramePayloadData, "each message must be a JSON object of the match protocol")
			break
		}
		if !greeted {
			_ = k.ws.SetReadDeadline(time.Time{}) // from here on, heartbeats find a dead client
		}
		s.arrivals <- arrival{k, conn, message}
	}
	k.ws.Close()
	s.arrivals <- arrival{k, conn, nil}
}

// Deliver runs under the server's lock.
func (k *socket) Deliver(message *wire.Message) {
	text := k.server.encoder.Encode(message, k.shown)
	k.shown = cmp.Or(message.View, k.shown)
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.unwritten) == maxUnwritten {
		k.ws.Close()
		return
	}
	k.unwritten = append(k.unwritten, text)
	k.explained = message.Type == wire.Bye || message.Type == wire.Refused
	k.startWriting()
}

// Close ends the socket once what was delivered has been written.
func (k *socket) Close() {
	// The reader closes the socket at this deadline if a stuck writer has not.
	_ = k.ws.NetConn().SetReadDeadline(time.Now().Add(farewellTimeout))
	k.mu.Lock()
	defer k.mu.Unlock()
	k.closing = true
	k.startWriting()
}

func (k *socket) startWriting() {
	if !k.writing {
		k.writing = true
		k.server.outbox.add(k)
	}
}

func (k *socket) write() {
	k.mu.Lock()
	for i := 0; i < len(k.unwritten); i++ { //nolint:intrange // the queue grows during a write
		data := k.unwritten[i]
		k.mu.Unlock()
		if err := k.ws.WriteMessage(websocket.TextMessage, data); err != nil {
			k.ws.Close()
		}
		k.mu.Lock()
	}
	clear(k.unwritten)
	k.unwritten, k.writing = k.unwritten[:0], false
	closing, explained := k.closing, k.explained
	k.mu.Unlock()

	switch {
	case closing && explained:
		// Let the client close first: a reset could overtake the explanation.
		k.farewell(websocket.CloseNormalClosure, "")
	case closing:
		k.ws.Close()
	}
}

// farewell is a courtesy, so its failure changes nothing.
func (k *socket) farewell(code int, text string) {
	_ = k.ws.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, text), time.Now().Add(farewellTimeout))
}
