package live_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/live"
)

// bubble is a live server inside a synctest bubble, whose clock jumps ahead
// whenever every goroutine waits. Nothing in it depends on the machine's speed.
type bubble struct {
	*live.Server
	address live.Address

	mu     sync.Mutex
	events []reconnect.Event
}

func newBubble(t *testing.T, terms reconnect.Terms) *bubble {
	t.Helper()
	b := &bubble{}
	b.Server = live.New(live.Config{
		Policy: func() reconnect.Policy { return reconnect.Policy{Terms: terms} },
		Observe: func(events ...reconnect.Event) {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.events = append(b.events, events...)
		},
	})
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	l := &loopback{Listener: tcp, accepted: make(chan net.Conn, 1024), closed: make(chan struct{})}
	b.address = live.Address{URL: "ws://" + tcp.Addr().String(), Dial: l.dial}
	web := &http.Server{Handler: b.Server}
	go func() { _ = web.Serve(l) }()
	t.Cleanup(func() {
		b.Close()
		web.Close()
	})
	return b
}

func (b *bubble) seen() []reconnect.Event {
	b.mu.Lock()
	defer b.mu.Unlock()
	return append([]reconnect.Event{}, b.events...)
}

// loopback makes real TCP connections that a bubble can wait on. A goroutine
// blocked in the kernel would stop the bubble's clock, so each write goes through
// the kernel at once, and is then kept for a reader that waits in Go.
type loopback struct {
	net.Listener
	dialing  sync.Mutex
	accepted chan net.Conn
	closed   chan struct{}
}

func (l *loopback) dial(_ context.Context, network, address string) (net.Conn, error) {
	l.dialing.Lock()
	defer l.dialing.Unlock()
	near, err := net.Dial(network, address)
	if err != nil {
		return nil, err
	}
	far, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	shared := sync.NewCond(&sync.Mutex{})
	client, server := &end{Conn: near, changed: shared}, &end{Conn: far, changed: shared}
	client.peer, server.peer = server, client
	l.accepted <- server
	return client, nil
}

func (l *loopback) Accept() (net.Conn, error) {
	select {
	case conn := <-l.accepted:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *loopback) Close() error {
	close(l.closed)
	return l.Listener.Close()
}

type end struct {
	net.Conn
	peer    *end
	changed *sync.Cond // its lock guards both ends

	unread      bytes.Buffer
	closed      bool
	interrupted bool
}

func (e *end) Write(data []byte) (int, error) {
	e.changed.L.Lock()
	defer e.changed.L.Unlock()
	defer e.changed.Broadcast()
	n, err := e.Conn.Write(data)
	if err == nil {
		_, err = io.CopyN(&e.peer.unread, e.peer.Conn, int64(n))
	}
	return n, err
}

func (e *end) Read(data []byte) (int, error) {
	e.changed.L.Lock()
	defer e.changed.L.Unlock()
	for e.unread.Len() == 0 && !e.closed && !e.peer.closed && !e.interrupted {
		e.changed.Wait()
	}
	if e.interrupted {
		return 0, context.DeadlineExceeded
	}
	return e.unread.Read(data)
}

func (e *end) Close() error {
	e.changed.L.Lock()
	defer e.changed.L.Unlock()
	defer e.changed.Broadcast()
	e.closed = true
	return e.Conn.Close()
}

// SetReadDeadline honours only one in the past, by which net/http ends its own read.
func (e *end) SetReadDeadline(deadline time.Time) error {
	e.changed.L.Lock()
	defer e.changed.L.Unlock()
	defer e.changed.Broadcast()
	e.interrupted = !deadline.IsZero() && deadline.Before(time.Now())
	return nil
}

func (e *end) SetDeadline(time.Time) error      { return nil }
func (e *end) SetWriteDeadline(time.Time) error { return nil }
