package transport

import (
	"io"
	"net"
	"sync/atomic"

	"github.com/rejoin-console/rejoin/sim/fault"
)

// Meter is what a Front has seen of its upstream. It is safe for concurrent use.
type Meter struct {
	// Bytes has how many each end has got through to the other.
	Bytes [2]atomic.Int64

	failure  atomic.Pointer[error]
	unrouted atomic.Pointer[string]
}

// Failure is why the upstream last could not be reached, or nil if it has answered since.
func (m *Meter) Failure() error {
	if err := m.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Unrouted is the latest host that the upstream sent a client to and that is none of Hosts.
func (m *Meter) Unrouted() string {
	if host := m.unrouted.Load(); host != nil {
		return *host
	}
	return ""
}

func (m *Meter) fail(err error) { m.failure.Store(&err) }

func (m *Meter) succeed() {
	if m.failure.Load() != nil { // most calls only read, which costs other cores nothing
		m.failure.Store(nil)
	}
}

// meteredConn counts all that passes to and from a server, heads of requests included.
type meteredConn struct {
	net.Conn
	meter    *Meter
	detached bool
}

func (c *meteredConn) Read(buffer []byte) (int, error) {
	if c.detached {
		return 0, io.EOF
	}
	n, err := c.Conn.Read(buffer)
	c.meter.Bytes[fault.Server].Add(int64(n))
	return n, err
}

func (c *meteredConn) Write(data []byte) (int, error) {
	n, err := c.Conn.Write(data)
	c.meter.Bytes[fault.Client].Add(int64(n))
	return n, err
}

// detach takes the socket out from under a reader that buffers it, and gives what that had read ahead.
func (c *meteredConn) detach(buffered io.Reader) (socket net.Conn, early []byte) {
	c.detached = true
	early, _ = io.ReadAll(buffered) // it meets only the end that Read now gives
	return c.Conn, early
}
