// Package protocol says what a game's traffic means. Each protocol is one file
// and one line in the table below, which the API, the flags and the console read.
//
// A Reader turns messages into signs. It has no say in what is delivered, so
// traffic that it cannot read passes as any other.
package protocol

import (
	"net/http"
	"slices"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// All lists the protocols, in the order in which they are offered and tried.
func All() []*Protocol {
	return []*Protocol{
		colyseus,
		socketIO,
		signalR,
		centrifuge,
		enet,
		kcp,
		liteNetLib,
		rejoin,
		generic,
		tcp,
		udp,
	}
}

// Name is what a protocol is called in flags and in the API.
type Name string

// Transport is what carries a protocol.
type Transport string

// The transports. HTTP includes WebSockets, long polling and server-sent events.
const (
	OverHTTP Transport = "http"
	OverTCP  Transport = "tcp"
	OverUDP  Transport = "udp"
)

// Protocol is one row of the table.
type Protocol struct {
	Name      Name
	Title     string // as its makers spell it
	Summary   string // one line for someone who is choosing
	Transport Transport
	// ShowsResume says that the wire can tell a resume from a fresh start.
	ShowsResume bool
	// KeepsAlive says that each end of a UDP library sends for as long as it believes
	// in a connection, so that the end of its datagrams shows it giving up.
	KeepsAlive bool

	// Recognise reports whether a client's message is surely of this protocol. It
	// is shown each HTTP request, with no body, and the first message of a
	// WebSocket, a TCP connection or a UDP flow. Nil never recognises.
	Recognise func(Message) bool
	// Follows reports whether an HTTP request is part of a game session. Other
	// requests pass unread. Nil follows every WebSocket.
	Follows func(*http.Request) bool
	// Route places a followed request. Nil makes each a connection of its own.
	Route func(r *http.Request, body []byte) Route
	// Redirect, if set, is shown each whole response to a followed POST. Where the
	// server sends the client to another address, it puts the result of via there.
	Redirect func(body []byte, via func(address string) string) []byte
	// NewReader makes the reader of one connection: a TCP connection, a UDP
	// client's port, or the HTTP requests that share a Route's key.
	NewReader func() Reader
}

// Route says which connection an HTTP request is part of.
type Route struct {
	// Key is shared by the requests of one connection. An empty or unknown key
	// begins a connection, and so does a second WebSocket or event stream under
	// one key. A key may be a secret: the tap keeps only its fingerprint.
	Key string
	// Probe says that this WebSocket does not carry the session until an Upgrade
	// sign, so that its end before then is no drop.
	Probe bool
	// Outlived says that the session goes on if the client gives this request up.
	Outlived bool
}

// Reads reports whether an HTTP request is part of a game session in this protocol.
func (p *Protocol) Reads(r *http.Request) bool {
	if p.Follows == nil {
		return websocket.IsWebSocketUpgrade(r)
	}
	return p.Follows(r)
}

// Find gives the protocol of a name, for an upstream that speaks a transport.
func Find(name Name, transport Transport) (*Protocol, error) {
	all := All()
	i := slices.IndexFunc(all, func(p *Protocol) bool { return strings.EqualFold(string(p.Name), string(name)) })
	if i < 0 {
		return nil, invalid("there is no protocol %q; choose from %s", name, strings.Join(Names(), ", "))
	}
	if found := all[i]; found.Transport != transport {
		return nil, invalid("the upstream for %s must look like %s", found.Name, found.Transport.Example())
	}
	return all[i], nil
}

// Names lists the protocols by name.
func Names() []string {
	var names []string
	for _, p := range All() {
		names = append(names, string(p.Name))
	}
	return names
}

// Recognise gives the protocol that a client's message is surely of, or nil.
func Recognise(transport Transport, m Message) *Protocol {
	for _, p := range All() {
		if p.Transport == transport && p.Recognise != nil && p.Recognise(m) {
			return p
		}
	}
	return nil
}

// Plain gives the protocol that reads any traffic on a transport.
func (t Transport) Plain() *Protocol {
	return map[Transport]*Protocol{OverHTTP: generic, OverTCP: tcp, OverUDP: udp}[t]
}

// Example gives an upstream that speaks the transport.
func (t Transport) Example() string {
	if t == OverHTTP {
		return "ws://127.0.0.1:2567"
	}
	return string(t) + "://127.0.0.1:7777"
}

func invalid(format string, args ...any) error {
	return reconnect.Errorf(reconnect.ErrInvalid, format, args...)
}
