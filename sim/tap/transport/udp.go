package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

const (
	// maxDelayedDatagrams bounds, in bytes, what faults keep waiting for a whole relay.
	maxDelayedDatagrams = 64 << 20
	// socketBuffer is asked of the system for the one socket that all clients send to.
	socketBuffer = 4 << 20
	// A client counts as gone after between one and two such silences, as it does for a home router.
	flowTimeout = 40 * time.Second
)

// udpRelay is the Front for UDP. Each client's port gets a port of its own towards the server.
type udpRelay struct {
	Config
	upstream *net.UDPAddr
	socket   atomic.Pointer[net.UDPConn]
	delayed  atomic.Int64
	running  sync.WaitGroup

	mu     sync.Mutex
	flows  map[netip.AddrPort]*flow
	closed bool
}

// flow is the datagrams of one client's port.
type flow struct {
	client netip.AddrPort
	line   Line
	active atomic.Bool // the client has sent since the last look
	expiry *time.Timer

	server atomic.Pointer[net.UDPConn] // nil from a rebind until the client next sends
	mu     sync.Mutex                  // guards the rest, and changes to server
	// former is the port from before a rebind. It stays open, as a router's would
	// stay silent: a closed one would tell the server that the client is gone.
	former *net.UDPConn
	closed bool
}

func newUDP(config Config) (*udpRelay, error) {
	upstream, err := net.ResolveUDPAddr("udp", config.Upstream.Host)
	if err != nil {
		return nil, fmt.Errorf("cannot find the upstream: %w", err)
	}
	return &udpRelay{Config: config, upstream: upstream, flows: map[netip.AddrPort]*flow{}}, nil
}

func (r *udpRelay) Listen(address string) (net.Addr, error) {
	if old := r.socket.Load(); old != nil {
		old.Close()
	}
	conn, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, err
	}
	socket := conn.(*net.UDPConn)
	_ = socket.SetReadBuffer(socketBuffer) // a smaller one works, but loses more in a burst
	r.socket.Store(socket)
	r.running.Go(func() {
		var buffer loan
		defer buffer.release()
		for {
			// Other errors only say that an earlier datagram found no one listening.
			if n, client, err := socket.ReadFromUDPAddrPort(buffer.borrow()); err == nil {
				r.fromClient(netip.AddrPortFrom(client.Addr().Unmap(), client.Port()), buffer.large[:n])
			} else if errors.Is(err, net.ErrClosed) {
				return
			}
		}
	})
	return socket.LocalAddr(), nil
}

func (r *udpRelay) Close() {
	if socket := r.socket.Load(); socket != nil {
		socket.Close()
	}
	r.mu.Lock()
	r.closed = true
	for _, f := range r.flows {
		f.close()
	}
	r.mu.Unlock()
	r.running.Wait()
}

func (r *udpRelay) fromClient(client netip.AddrPort, datagram []byte) {
	m := protocol.Message{From: fault.Client, Kind: protocol.Datagram, Data: datagram}
	r.mu.Lock()
	f := r.flows[client]
	r.mu.Unlock()
	if f != nil {
		f.active.Store(true)
		r.pass(f, fault.Client, f.line.Read(m), datagram)
	} else if f, signs := r.addFlow(client, m); f != nil {
		r.pass(f, fault.Client, signs, datagram)
	}
}

func (r *udpRelay) addFlow(client netip.AddrPort, first protocol.Message) (*flow, []protocol.Sign) {
	f := &flow{client: client}
	line, signs := r.Handler.Open(context.Background(), Opening{Client: client, First: first, HangUp: f.hangUp})
	r.mu.Lock()
	defer r.mu.Unlock()
	if line == nil || r.closed {
		return nil, nil
	}
	f.line, r.flows[client] = line, f
	f.expiry = time.AfterFunc(flowTimeout, func() { r.expire(f) })
	return f, signs
}

func (r *udpRelay) expire(f *flow) {
	r.mu.Lock()
	if f.active.Swap(false) && !r.closed {
		f.expiry.Reset(flowTimeout)
		r.mu.Unlock()
		return
	}
	delete(r.flows, f.client)
	f.close()
	r.mu.Unlock()
	f.line.Close()
}

// pass sends a datagram on, now or when it is due.
func (r *udpRelay) pass(f *flow, from fault.End, signs []protocol.Sign, datagram []byte) {
	passage, cost := f.line.Send(from, signs, len(datagram)), int64(len(datagram)+parcelCost)
	switch {
	case passage.Lost, passage.Delayed() && r.delayed.Load() > maxDelayedDatagrams:
	case passage.Delayed():
		r.delayed.Add(cost)
		kept := bytes.Clone(datagram)
		time.AfterFunc(time.Until(passage.Until), func() {
			if r.delayed.Add(-cost); f.line.Arrive(from, signs) {
				r.write(f, from, kept)
			}
		})
	default:
		r.write(f, from, datagram)
	}
}

func (r *udpRelay) write(f *flow, from fault.End, datagram []byte) {
	var n int
	if from == fault.Server {
		n, _ = r.socket.Load().WriteToUDPAddrPort(datagram, f.client) // a client that is gone falls silent
	} else if server := r.serverOf(f); server != nil {
		var err error
		if n, err = server.Write(datagram); err != nil && !errors.Is(err, net.ErrClosed) {
			r.Meter.fail(err)
		}
	}
	r.Meter.Bytes[from].Add(int64(max(n, 0)))
}

// serverOf gives a flow its port towards the server: its first, or a new one after a rebind.
func (r *udpRelay) serverOf(f *flow) *net.UDPConn {
	if server := f.server.Load(); server != nil {
		return server
	}
	server, err := net.DialUDP("udp", nil, r.upstream)
	if err != nil {
		r.Meter.fail(err)
		return nil
	}
	f.mu.Lock()
	adopted := !f.closed && f.server.CompareAndSwap(nil, server)
	if adopted {
		r.running.Go(func() { r.receive(f, server) })
	}
	f.mu.Unlock()
	if !adopted {
		server.Close()
		return f.server.Load()
	}
	f.line.Relayed(server.LocalAddr())
	return server
}

// receive handles what the server sends to one port, until that is closed.
func (r *udpRelay) receive(f *flow, server *net.UDPConn) {
	source := newSource(server)
	defer source.release()
	for {
		datagram, err := source.next(false)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			r.Meter.fail(err) // an earlier datagram found no one listening
			continue
		}
		r.Meter.succeed()
		signs := f.line.Read(protocol.Message{From: fault.Server, Kind: protocol.Datagram, Data: datagram})
		if f.server.Load() == server {
			r.pass(f, fault.Server, signs, datagram)
		} else {
			f.line.Stray(signs)
		}
	}
}

func (f *flow) hangUp(end fault.End) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if end != fault.Server || f.server.Load() == nil {
		return
	}
	if f.former != nil {
		go f.former.Close()
	}
	f.former = f.server.Swap(nil)
}

func (f *flow) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	f.expiry.Stop()
	for _, socket := range []*net.UDPConn{f.server.Load(), f.former} {
		if socket != nil {
			socket.Close()
		}
	}
}
