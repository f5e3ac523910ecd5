package main

import (
	"bytes"
	"context"
	"net"
	"sync"
	"sync/atomic"

	"github.com/gorilla/websocket"
)

// client is one player, across connections.
type client struct {
	player string
	room   *room
	marker []byte // occurs once in each event

	ws       *websocket.Conn
	listener sync.WaitGroup
	ticket   string // whatever its protocol needs to resume
	last     []byte // the latest message with an event in it

	events, bytes atomic.Int64 // received
}

// room is ten clients' place on a server.
type room struct {
	name string // the driver's
	id   string // the server's, if it makes its own; the first to join learns it
}

func (c *client) dial(ctx context.Context, url string) (err error) {
	dialer := websocket.Dialer{ReadBufferSize: 2048, WriteBufferSize: 512}
	c.ws, _, err = dialer.DialContext(ctx, "ws://"+url, nil) //nolint:bodyclose // gorilla's needs no closing
	return err
}

func (c *client) send(text string) error {
	return c.ws.WriteMessage(websocket.TextMessage, []byte(text))
}

func (c *client) receive() ([]byte, error) {
	_, data, err := c.ws.ReadMessage()
	c.bytes.Add(int64(len(data)))
	if events := bytes.Count(data, c.marker); events > 0 {
		c.last = data
		c.events.Add(int64(events))
	}
	return data, err
}

// request sends a message, and gives the next that arrives.
func (c *client) request(text string) ([]byte, error) {
	if err := c.send(text); err != nil {
		return nil, err
	}
	return c.receive()
}

// listen counts what arrives, until the connection ends.
func (c *client) listen() {
	c.listener.Go(func() {
		for err := error(nil); err == nil; {
			_, err = c.receive()
		}
	})
}

// reset ends the connection as a lost network does, with no goodbye.
func (c *client) reset() {
	if c.ws != nil {
		_ = c.ws.NetConn().(*net.TCPConn).SetLinger(0) // fails only if it is already closed
		c.ws.Close()
		c.listener.Wait()
	}
}
