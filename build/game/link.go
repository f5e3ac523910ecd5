package main

import (
	"bufio"
	"encoding/json"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// link carries messages over any of the transports. receive fails after a silence.
type link interface {
	send(message)
	receive(silence time.Duration) (message, error)
	Close() error
}

func dial(address string) (link, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	if parsed.Scheme == "ws" {
		dialer := websocket.Dialer{HandshakeTimeout: *timeout}
		conn, _, err := dialer.Dial(address, nil) //nolint:bodyclose // as gorilla says
		return webSocket{conn}, err
	}
	conn, err := net.DialTimeout(parsed.Scheme, parsed.Host, *timeout)
	return newLines(conn), err
}

func listen(transport, address string, serve func(link)) error {
	switch transport {
	case "udp":
		return listenUDP(address, serve)
	case "ws":
		return http.ListenAndServe(address, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if conn, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
				serve(webSocket{conn})
			}
		}))
	}
	listener, err := net.Listen(transport, address)
	for err == nil {
		var conn net.Conn
		if conn, err = listener.Accept(); err == nil {
			go serve(newLines(conn))
		}
	}
	return err
}

type webSocket struct{ *websocket.Conn }

func (w webSocket) send(m message) { _ = w.WriteJSON(m) } // receive notices a dead link

func (w webSocket) receive(silence time.Duration) (m message, err error) {
	_ = w.SetReadDeadline(time.Now().Add(silence))
	err = w.ReadJSON(&m)
	return m, err
}

// lines is a line of JSON for each message, on TCP or on a client's UDP socket.
type lines struct {
	net.Conn
	reader *bufio.Reader
}

func newLines(conn net.Conn) lines { return lines{conn, bufio.NewReaderSize(conn, 1<<16)} }

func (l lines) send(m message) { _ = json.NewEncoder(l.Conn).Encode(m) }

func (l lines) receive(silence time.Duration) (m message, err error) {
	_ = l.SetReadDeadline(time.Now().Add(silence))
	line, err := l.reader.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &m)
	}
	return m, err
}

// peer is one address that sends to the server's UDP socket.
type peer struct {
	socket   net.PacketConn
	address  net.Addr
	received chan message
	closed   chan struct{}
	close    func()
}

func listenUDP(address string, serve func(link)) error {
	socket, err := net.ListenPacket("udp", address)
	if err != nil {
		return err
	}
	var peers sync.Map
	for buffer := make([]byte, 1<<16); ; {
		n, from, err := socket.ReadFrom(buffer)
		if err != nil {
			return err
		}
		var m message
		if json.Unmarshal(buffer[:n], &m) != nil {
			continue
		}
		known, ok := peers.Load(from.String())
		if !ok && m.Type == "hello" {
			p := &peer{socket: socket, address: from, received: make(chan message, 100), closed: make(chan struct{})}
			p.close = sync.OnceFunc(func() { peers.Delete(from.String()); close(p.closed) })
			peers.Store(from.String(), p)
			go serve(p)
			known, ok = p, true
		}
		if ok {
			select {
			case known.(*peer).received <- m:
			default:
			}
		}
	}
}

func (p *peer) send(m message) {
	encoded, _ := json.Marshal(m)
	_, _ = p.socket.WriteTo(append(encoded, '\n'), p.address)
}

func (p *peer) receive(silence time.Duration) (message, error) {
	select {
	case m := <-p.received:
		return m, nil
	case <-p.closed:
		return message{}, net.ErrClosed
	case <-time.After(silence):
		return message{}, os.ErrDeadlineExceeded
	}
}

func (p *peer) Close() error {
	p.close()
	return nil
}
