// Package transport carries a game's bytes over HTTP, TCP or UDP. It shows each
// message to a Line, and delivers, delays or loses it as the Line says. It knows no
// protocol's rules.
package transport

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

const dialTimeout = 10 * time.Second

// Front is the side of a tap that clients reach. Its methods must not be called at the same time.
type Front interface {
	// Listen moves the front to an address. It keeps the connections that it has.
	Listen(address string) (net.Addr, error)
	// Close stops listening. Hang up on the open lines first.
	Close()
}

// Config says where a Front's traffic goes, and who decides about it.
type Config struct {
	Upstream *url.URL // http, https, tcp or udp
	Handler  Handler
	Meter    *Meter

	// Of HTTP only:
	Hosts                  []*url.URL // further servers that the upstream may send clients to
	ClientTLS, UpstreamTLS *tls.Config
}

// New makes the Front of a transport, which does not listen yet.
func New(transport protocol.Transport, config Config) (Front, error) {
	switch transport {
	case protocol.OverTCP:
		return newTCP(config), nil
	case protocol.OverUDP:
		return newUDP(config)
	default:
		return newProxy(config), nil
	}
}

// Handler decides about new traffic.
type Handler interface {
	// Follows gives the protocol that reads an HTTP request, or nil if it passes unread.
	Follows(r *http.Request) *protocol.Protocol
	// Admit reports whether a request that passes unread gets through. It may wait.
	Admit(ctx context.Context) bool
	// Open gives a new line and the signs of its first message, which is yet to be
	// sent. It may wait. A nil Line means that the client is to fail at once.
	Open(ctx context.Context, opening Opening) (Line, []protocol.Sign)
}

// Opening is how a line begins.
type Opening struct {
	Client   netip.AddrPort
	First    protocol.Message   // a Request, an Open or a Datagram
	Protocol *protocol.Protocol // of a Request, as Follows gave it
	// HangUp shows one end that the line is gone, and does not block. On UDP, the
	// server then sees the client on a new port.
	HangUp func(fault.End)
}

// Line is one HTTP request, WebSocket, TCP connection or UDP client's port. Its two
// directions may call it at the same time.
type Line interface {
	// Peek and Read are a protocol.Reader's.
	protocol.Reader
	// Parting gives what it means when an end closes the line.
	Parting(from fault.End) []protocol.Sign
	// Send says what becomes of some bytes. After a delay, ask Arrive.
	Send(from fault.End, signs []protocol.Sign, size int) Passage
	// Offer is Send for bytes that may yet fail to arrive, so Arrive must always be asked.
	Offer(from fault.End, signs []protocol.Sign, size int) Passage
	// Arrive reports whether bytes are still to be delivered.
	Arrive(from fault.End, signs []protocol.Sign) bool
	// Stray takes a datagram that the server sent to the client's former port.
	Stray(signs []protocol.Sign)
	// Relayed tells where the server sees the client come from.
	Relayed(from net.Addr)
	Close()
}

// Passage is what becomes of some bytes. The zero value delivers them now.
type Passage struct {
	Lost   bool
	Until  time.Time       // zero unless they are delayed
	Healed <-chan struct{} // ends the delay early
}

// Delayed reports whether the bytes must wait.
func (p Passage) Delayed() bool { return !p.Until.IsZero() }

// Wait reports whether the bytes came due before they were abandoned.
func (p Passage) Wait(abandoned <-chan struct{}) bool {
	if !p.Delayed() {
		return !p.Lost
	}
	timer := time.NewTimer(time.Until(p.Until))
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-p.Healed:
	case <-abandoned:
		return false
	}
	return true
}

func addrPortOf(address string) netip.AddrPort {
	parsed, _ := netip.ParseAddrPort(address) // it is a socket's own
	return netip.AddrPortFrom(parsed.Addr().Unmap(), parsed.Port())
}
