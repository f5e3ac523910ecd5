package tap

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"

	"github.com/rejoin-console/rejoin/sim/fault"
)

// socket is a WebSocket's two connections, and the stream in each direction.
type socket struct {
	*proxy
	session *session
	pipe    *pipe
	ends    [2]io.ReadWriteCloser
	streams atomic.Int32 // that are still running
	// done ends when the tap has hung up on the client, after which nothing that
	// is waiting can be delivered.
	done   context.Context
	finish context.CancelFunc
}

// upgrade takes both connections over from net/http. The handler then returns,
// which frees its buffers and its stack.
func (x *exchange) upgrade(response *http.Response) error {
	x.unwatch()
	client, buffered, err := http.NewResponseController(x.w).Hijack()
	if err != nil {
		return errLost
	}
	s := &socket{proxy: x.proxy, session: x.session, pipe: x.pipe}
	s.ends[fault.Client], s.ends[fault.Server] = client, response.Body.(io.ReadWriteCloser)
	s.done, s.finish = context.WithCancel(x.tap.closed)
	response.Body, x.upgraded = http.NoBody, true

	head := bytes.NewBufferString(fmt.Sprintf("HTTP/1.1 %s\r\n", response.Status))
	_ = spellWebSocket(response.Header).Write(head) // a buffer takes anything
	head.WriteString("\r\n")
	_, _ = client.Write(head.Bytes()) // if the client is gone, its stream finds that out

	x.tap.mu.Lock()
	x.pipe.hangUp = s.hangUp
	if response.Request.Context().Err() != nil { // a fault struck during the hand-over
		s.hangUp(fault.Server)
	}
	x.tap.mu.Unlock()

	early, _ := buffered.Peek(buffered.Reader.Buffered())
	s.streams.Store(2)
	go s.newStream(fault.Client, response.Header).run(bytes.Clone(early))
	go s.newStream(fault.Server, response.Header).run(nil)
	return errUpgraded
}

func (s *socket) newStream(from fault.End, response http.Header) *stream {
	return &stream{socket: s, from: from, scanner: scanner{inflater: newInflater(response, from, &s.flateReaders)}}
}

func (s *socket) hangUp(end fault.End) {
	go s.ends[end].Close() // TLS writes a goodbye, which can block
	if end == fault.Client {
		s.finish()
	}
}

// streamEnded lets go of the socket once both directions are over.
func (s *socket) streamEnded() {
	if s.streams.Add(-1) == 0 {
		s.ends[fault.Client].Close()
		s.ends[fault.Server].Close()
		s.finish()
		s.tap.disconnect(s.session, s.pipe)
	}
}
