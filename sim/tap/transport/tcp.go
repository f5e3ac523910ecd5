package transport

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// acceptPause is the wait after a failed accept, as when the process is out of descriptors.
const acceptPause = 50 * time.Millisecond

// tcpRelay is the Front for raw TCP. It takes no part in TLS, so a game's own passes untouched.
type tcpRelay struct {
	Config
	listener net.Listener
	open     context.Context
	close    context.CancelFunc
	running  sync.WaitGroup
}

func newTCP(config Config) *tcpRelay {
	r := &tcpRelay{Config: config}
	r.open, r.close = context.WithCancel(context.Background())
	return r
}

func (r *tcpRelay) Listen(address string) (net.Addr, error) {
	if r.listener != nil {
		r.listener.Close()
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	r.listener = listener
	r.running.Go(func() {
		for {
			switch client, err := listener.Accept(); {
			case errors.Is(err, net.ErrClosed):
				return
			case err != nil:
				time.Sleep(acceptPause)
			default:
				r.running.Go(func() { r.connect(client.(*net.TCPConn)) })
			}
		}
	})
	return listener.Addr(), nil
}

func (r *tcpRelay) Close() {
	r.close()
	if r.listener != nil {
		r.listener.Close()
	}
	r.running.Wait()
}

// connect joins a client to the server. The system has already accepted the client,
// so the nearest thing to a failed connect is a reset.
func (r *tcpRelay) connect(client *net.TCPConn) {
	reset := func() {
		_ = client.SetLinger(0)
		client.Close()
	}
	early, stillThere, stop := r.watch(client)
	p := newPipe(client)
	line, signs := r.Handler.Open(stillThere, Opening{
		Client: addrPortOf(client.RemoteAddr().String()), First: protocol.Message{Kind: protocol.Open}, HangUp: p.hangUp,
	})
	stop()
	if line == nil {
		reset()
		return
	}
	p.line = line
	server := r.dial(p, signs)
	if server == nil {
		reset()
		line.Close()
		return
	}
	p.join([2]side{
		fault.Client: {conn: client, early: *early, framer: chunkScanner{}, tally: &r.Meter.Bytes[fault.Client]},
		fault.Server: {conn: server, framer: chunkScanner{}, tally: &r.Meter.Bytes[fault.Server]},
	})
}

// watch reads from a client whose connection is held back, to see whether it gives up.
// What it sent meanwhile is in early once stop has returned.
func (r *tcpRelay) watch(client *net.TCPConn) (early *[]byte, stillThere context.Context, stop func()) {
	early = new([]byte)
	stillThere, gaveUp := context.WithCancel(r.open)
	done := make(chan struct{})
	// Most connections are let through long before this begins.
	timer := time.AfterFunc(acceptPause, func() {
		defer close(done)
		if *early, _ = io.ReadAll(io.LimitReader(client, maxDelayed)); len(*early) < maxDelayed {
			gaveUp()
		}
	})
	return early, stillThere, func() {
		if !timer.Stop() {
			_ = client.SetReadDeadline(time.Now())
			<-done
			_ = client.SetReadDeadline(time.Time{})
		}
		gaveUp()
	}
}

// dial gives nil if the connection does not reach the server.
func (r *tcpRelay) dial(p *pipe, signs []protocol.Sign) net.Conn {
	if !p.line.Offer(fault.Client, signs, 0).Wait(p.abandoned) {
		return nil
	}
	server, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(r.open, "tcp", r.Upstream.Host)
	if err != nil {
		r.Meter.fail(err)
		return nil
	}
	r.Meter.succeed()
	if p.line.Relayed(server.LocalAddr()); !p.line.Arrive(fault.Client, signs) {
		server.Close()
		return nil
	}
	return server
}

// chunkScanner takes whatever bytes came together for a message.
type chunkScanner struct{}

func (chunkScanner) scan(chunk []byte, peek int) (consumed int, found protocol.Message, ok bool) {
	return len(chunk), protocol.Message{Kind: protocol.Chunk, Data: chunk[:min(len(chunk), peek)]}, peek > 0
}
