package transport

import (
	"io"
	"sync"
	"sync/atomic"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// pipe is the two ends of a Line over TCP, either of which a fault can close alone.
type pipe struct {
	line Line
	// abandoned closes when the client is hung up on, after which nothing that waits can be delivered.
	abandoned chan struct{}
	streams   atomic.Int32 // that are still running

	mu     sync.Mutex
	ends   [2]io.Closer
	hungUp [2]bool
}

func newPipe(client io.Closer) *pipe {
	return &pipe{abandoned: make(chan struct{}), ends: [2]io.Closer{fault.Client: client}}
}

// connect sets what closes an end, and closes it if a fault has struck meanwhile.
func (p *pipe) connect(end fault.End, closer io.Closer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ends[end] = closer; p.hungUp[end] {
		go closer.Close()
	}
}

func (p *pipe) hangUp(end fault.End) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.hungUp[end] {
		return
	}
	if p.hungUp[end] = true; p.ends[end] != nil {
		go p.ends[end].Close() // TLS writes a goodbye, which can block
	}
	if end == fault.Client {
		close(p.abandoned)
	}
}

// travel sends signs that have no bytes of their own to hold, and reports whether they got through.
func (p *pipe) travel(from fault.End, signs []protocol.Sign) bool {
	return p.await(p.line.Send(from, signs, 0), from, signs)
}

func (p *pipe) await(passage Passage, from fault.End, signs []protocol.Sign) bool {
	return passage.Wait(p.abandoned) && (!passage.Delayed() || p.line.Arrive(from, signs))
}

// side is one end of a pipe that carries bytes both ways.
type side struct {
	conn   io.ReadWriteCloser
	early  []byte // what has already been read from it
	framer framer
	tally  *atomic.Int64
}

// join copies both ways until both are over, and then lets go of the line.
func (p *pipe) join(sides [2]side) {
	p.streams.Store(2)
	done := func() {
		if p.streams.Add(-1) == 0 {
			p.hangUp(fault.Client)
			p.hangUp(fault.Server)
			p.line.Close()
		}
	}
	for end, sender := range sides {
		p.connect(fault.End(end), sender.conn)
	}
	for end, sender := range sides {
		s := &stream{pipe: p, from: fault.End(end), receiver: sides[1-end].conn, framer: sender.framer, tally: sender.tally}
		go s.run(newSource(sender.conn), sender.early, done)
	}
}

type closerFunc func()

func (f closerFunc) Close() error {
	f()
	return nil
}
