package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gorilla/websocket"
)

const (
	frameInterval = 100 * time.Millisecond
	quietInterval = time.Second      // the longest silence, so that a viewer can tell a dead link
	slowViewer    = 10 * time.Second // a viewer that takes longer to accept a frame is dropped
	maxViewBytes  = 4096

	// A browser that offers its key as a subprotocol needs another one chosen.
	subprotocol = "rejoin"
)

func (a *API) feedRoutes() {
	rawRoute(a, "GET /sources/{source}/live", look, "Follow the live view", a.followLive,
		accepts[liveView](a), answers[liveFrame](a), func(operation *huma.Operation) {
			operation.Description = "A WebSocket. The client sends a LiveView whenever what it shows changes, " +
				"and the server pushes LiveFrames for that view alone."
		})
}

// upgrader leaves the Origin to checkOrigin, which has seen the request already.
func upgrader() *websocket.Upgrader {
	return &websocket.Upgrader{
		Subprotocols: []string{subprotocol},
		CheckOrigin:  func(*http.Request) bool { return true },
		Error: func(w http.ResponseWriter, r *http.Request, status int, reason error) {
			writeError(w, r, huma.NewError(status, reason.Error()))
		},
	}
}

func (a *API) followLive(w http.ResponseWriter, r *http.Request) error {
	source, err := a.Hub.Source(r.Context(), r.PathValue("source"))
	if err != nil {
		return err
	}
	socket, err := upgrader().Upgrade(w, r, nil)
	if err != nil {
		return nil // the upgrader has answered
	}
	defer socket.Close()
	ctx, cancel := a.whileAuthorized(r.Context())
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })() // ends a write to a stalled viewer too

	views := make(chan liveView)
	go func() {
		defer cancel()
		readViews(ctx, socket, views)
	}()
	pushFrames(ctx, socket, &viewer{api: a, source: source}, views)
	return nil
}

// readViews ends the socket with the cause when a message is not a valid view.
func readViews(ctx context.Context, socket *websocket.Conn, views chan<- liveView) {
	socket.SetReadLimit(maxViewBytes)
	for {
		_, message, err := socket.ReadMessage()
		if err != nil {
			return
		}
		var view liveView
		if err = json.Unmarshal(message, &view); err == nil {
			err = view.validate()
		}
		if err != nil {
			closeWith(socket, websocket.CloseUnsupportedData, "not a view: "+err.Error())
			return
		}
		select {
		case views <- view:
		case <-ctx.Done():
			return
		}
	}
}

func closeWith(socket *websocket.Conn, code int, cause string) {
	reason := fmt.Sprintf("%.120s", strconv.QuoteToASCII(cause)) // a close reason holds 123 bytes
	_ = socket.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason), time.Now().Add(slowViewer))
}

// pushFrames answers a new view at once, and otherwise sends what has changed.
func pushFrames(ctx context.Context, socket *websocket.Conn, viewer *viewer, views <-chan liveView) {
	var sentAt time.Time
	for ticks := time.Tick(frameInterval); ; {
		select {
		case <-ctx.Done():
			return
		case view := <-views:
			viewer.show(view)
		case <-ticks:
		}
		frame, changed, err := viewer.nextFrame(ctx)
		if err != nil {
			closeWith(socket, websocket.CloseInternalServerErr, problem(ctx, err).Error())
			return
		}
		if !changed && time.Since(sentAt) < quietInterval {
			continue
		}
		sentAt = time.Now()
		if socket.SetWriteDeadline(sentAt.Add(slowViewer)) != nil || socket.WriteJSON(frame) != nil {
			return
		}
	}
}
