package main

import (
	"net/http"
	"slices"
	"sync"

	"github.com/gorilla/websocket"
)

// gorilla is the floor: rooms of sockets, with no sessions, queues or heartbeats.
type gorilla struct {
	upgrader websocket.Upgrader

	mu    sync.Mutex
	rooms map[string][]*websocket.Conn
}

func startGorilla() (server, error) {
	g := &gorilla{
		upgrader: websocket.Upgrader{ReadBufferSize: 512, WriteBufferPool: &sync.Pool{}},
		rooms:    map[string][]*websocket.Conn{},
	}
	address, err := serve(g)
	return server{address: address, publish: g.publish}, err
}

func (g *gorilla) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if ws, err := g.upgrader.Upgrade(w, r, nil); err == nil {
		go g.read(ws)
	}
}

// read takes the first message as the name of a room, and sends it back.
func (g *gorilla) read(ws *websocket.Conn) {
	defer ws.Close()
	_, name, err := ws.ReadMessage()
	if err != nil {
		return
	}
	room := string(name)
	g.mu.Lock()
	g.rooms[room] = append(g.rooms[room], ws)
	g.mu.Unlock()

	for err = ws.WriteMessage(websocket.TextMessage, name); err == nil; {
		_, _, err = ws.ReadMessage()
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.rooms[room] = slices.DeleteFunc(g.rooms[room], func(other *websocket.Conn) bool { return other == ws })
}

func (g *gorilla) publish(room string, event []byte) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, ws := range g.rooms[room] {
		if err := ws.WriteMessage(websocket.TextMessage, event); err != nil {
			return err
		}
	}
	return nil
}
