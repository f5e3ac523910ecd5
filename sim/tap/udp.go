package tap

import (
	"bytes"
	"errors"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

const (
	maxDatagram = 64 << 10
	maxFlows    = 1_000
	// maxDelayedDatagrams bounds, in bytes, what lag keeps for a whole relay.
	maxDelayedDatagrams = 64 << 20
	// flowTimeout is the silence after which a client counts as gone, as it does
	// for a home router.
	flowTimeout = time.Minute
)

// relay is the front of a tap for UDP. Each client address is a player, with a
// port of its own towards the server.
type relay struct {
	tap      *Tap
	upstream *net.UDPAddr
	socket   atomic.Pointer[net.UDPConn]
	delayed  atomic.Int64
	running  sync.WaitGroup
	flows    map[netip.AddrPort]*flow // guarded by the tap's lock, as is each flow
}

type flow struct {
	session *session
	server  *net.UDPConn
	spokeAt time.Time
}

func newRelay(t *Tap) (*relay, error) {
	upstream, err := net.ResolveUDPAddr("udp", t.upstream.Host)
	if err != nil {
		return nil, invalid("cannot find the upstream: %w", err)
	}
	return &relay{tap: t, upstream: upstream, flows: map[netip.AddrPort]*flow{}}, nil
}

func (r *relay) listen(address string) (net.Addr, error) {
	if old := r.socket.Load(); old != nil {
		old.Close()
	}
	conn, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, err
	}
	socket := conn.(*net.UDPConn)
	r.socket.Store(socket)
	r.receive(socket, func(datagram []byte, client netip.AddrPort) {
		if f := r.flowOf(netip.AddrPortFrom(client.Addr().Unmap(), client.Port())); f.server != nil {
			r.pass(f.session, fault.Client, datagram, func(data []byte) { _, _ = f.server.Write(data) })
		}
	})
	return socket.LocalAddr(), nil
}

func (r *relay) close() {
	if socket := r.socket.Load(); socket != nil {
		socket.Close()
	}
	r.running.Wait()
}

// receive handles a socket's datagrams until it is closed. Other errors only
// say that an earlier datagram found no one listening.
func (r *relay) receive(socket *net.UDPConn, handle func([]byte, netip.AddrPort)) {
	r.running.Go(func() {
		buffer := make([]byte, maxDatagram)
		for {
			n, from, err := socket.ReadFromUDPAddrPort(buffer)
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err == nil {
				handle(buffer[:n], from)
			}
		}
	})
}

func (r *relay) pass(s *session, from fault.End, datagram []byte, write func([]byte)) {
	signs := []sign{{says: hello}}
	if from == fault.Server {
		signs = []sign{{says: welcome, syncedBy: welcome}}
	}
	passage, size := r.tap.send(s, from, signs), int64(len(datagram)+parcelCost)
	switch {
	case passage.lost, passage.delayed && r.delayed.Load() > maxDelayedDatagrams:
	case passage.delayed:
		r.delayed.Add(size)
		datagram = bytes.Clone(datagram)
		time.AfterFunc(time.Until(passage.at), func() {
			r.delayed.Add(-size)
			if r.tap.arrive(s, from, signs) {
				write(datagram)
			}
		})
	default:
		write(datagram)
	}
}

// flowOf gives a client's flow, which has no server if one cannot be opened.
func (r *relay) flowOf(client netip.AddrPort) flow {
	t := r.tap
	t.mu.Lock()
	defer t.mu.Unlock()
	f := r.flows[client]
	if f == nil {
		if len(r.flows) >= maxFlows {
			return flow{}
		}
		f = &flow{}
		r.flows[client] = f
		r.expire(client, flowTimeout)
	}
	if f.spokeAt = stamp(); f.server == nil {
		r.open(f, client)
	}
	return *f
}

// open gives a flow a port towards the server: its first, or a new one after a rebind.
func (r *relay) open(f *flow, client netip.AddrPort) {
	server, err := net.DialUDP("udp", nil, r.upstream)
	if err != nil {
		return
	}
	s := r.sessionFor(f.session, client)
	if s == nil {
		server.Close()
		return
	}
	f.session, f.server, s.relayed = s, server, server.LocalAddr().String()
	s.pipes = []*pipe{{hangUp: func(fault.End) {
		server.Close()
		f.server = nil
	}}}
	r.receive(server, func(datagram []byte, _ netip.AddrPort) {
		r.pass(s, fault.Server, datagram, func(data []byte) { _, _ = r.socket.Load().WriteToUDPAddrPort(data, client) })
	})
}

// sessionFor takes a new port for a new session, unless the server sends events
// and so can say for itself whether it is one.
func (r *relay) sessionFor(old *session, client netip.AddrPort) *session {
	t := r.tap
	if old != nil && old.player.reported() && t.closed.Err() == nil {
		old.player.link.Open(old)
		return old
	}
	s := t.newSession(client.Addr().String())
	if s == nil {
		return nil
	}
	p := t.find(sign{player: client.String()}, s.address)
	if old != nil {
		p = old.player
		t.drop(old)
		t.end(old, reconnect.Replaced, true)
		t.retire(old)
	} else if p == nil {
		p = t.addPlayer(client.String(), s.address)
	}
	t.knock(p)
	p.attach(s)
	return s
}

func (r *relay) expire(client netip.AddrPort, wait time.Duration) {
	r.tap.after(wait, func() {
		f := r.flows[client]
		if left := time.Until(f.spokeAt.Add(flowTimeout)); left > 0 {
			r.expire(client, left)
			return
		}
		delete(r.flows, client)
		if s := f.session; s != nil {
			s.hangUp(fault.Server)
			r.tap.end(s, reconnect.Left, true)
			r.tap.retire(s)
		}
	})
}
