package tap

import (
	"encoding/json"
	"net/http"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// Protocol names what a tap's traffic is read as.
type Protocol string

// The protocols.
const (
	Colyseus Protocol = "colyseus"
	SocketIO Protocol = "socketio"
	Generic  Protocol = "generic"
	Rejoin   Protocol = "rejoin"
	UDP      Protocol = "udp"
)

// Blind reports whether the wire cannot tell a resume from a fresh start.
func (p Protocol) Blind() bool { return p == Generic || p == UDP }

// Faults lists what a tap can do to the protocol's traffic. A suspend is not
// among them, since a tap cannot stop a client's timers.
func (p Protocol) Faults() []fault.Kind {
	if p == UDP {
		return fault.DatagramKinds()
	}
	return []fault.Kind{
		fault.Cut, fault.HalfOpen, fault.Blackhole, fault.Lag,
		fault.LoseReply, fault.CutDuringRestore, fault.LateClose,
	}
}

// A reader says what a protocol's traffic means. It keeps no state and has no
// say in what is delivered, so traffic that it cannot read passes as any other.
type reader interface {
	// follows reports whether a request is part of a game session.
	follows(r *http.Request) bool
	// route places a followed request.
	route(r *http.Request, body []byte) route
	read(m message) []sign
	// peek is how much of a message read needs once a session is under way.
	peek() int
}

// newReader gives nil for UDP, which has nothing to read.
func newReader(c Config) (reader, error) {
	if c.PlayerBy != "" && c.Protocol != Generic {
		return nil, invalid("only the generic protocol is told where to find the player's name")
	}
	switch c.Protocol {
	case Colyseus:
		return colyseus{}, nil
	case SocketIO:
		return socketIO{}, nil
	case Generic:
		return newGeneric(c.PlayerBy)
	case Rejoin:
		return rejoin{}, nil
	case UDP:
		return nil, nil
	default:
		return nil, invalid("there is no protocol %q; choose from colyseus, socketio, generic, rejoin, udp", c.Protocol)
	}
}

// route is what a request says of the session that it belongs to.
type route struct {
	key      string // shared by the requests of one session; empty if there is only one
	greeting sign
}

// message is a WebSocket message, a close frame or an HTTP body.
type message struct {
	from      fault.End
	data      []byte
	closeCode int  // of a close frame
	overHTTP  bool // data is the body of a request or response
	status    int  // of a response
}

// A sign is one thing that a message says about its session.
type sign struct {
	says     meaning
	player   string
	match    string
	token    reconnect.Token // never the secret
	reason   reconnect.Reason
	lifetime reconnect.Millis // of the token, or in a heartbeat of a silent session

	// Of a welcome:
	state     json.RawMessage
	tick      *int64
	syncedBy  meaning // what completes the resume, which may be the welcome itself
	asNew     bool    // the server took the client for a new player
	sameToken bool    // a resume keeps its token, so another one means a new player
}

type meaning int

const (
	nothing   meaning = iota
	name              // the client says who it is, and no more yet
	hello             // the client asks to join, or to resume if it has a token
	welcome           // the server lets it in
	refusal           // the server keeps it out; with no reason, history must supply one
	ack               // the client acknowledges the welcome
	snapshot          // the server sends the full state
	renewal           // the server hands out a new token
	heartbeat         // the server says how long a silent session lives
	upgrade           // the session moves from HTTP polling to its WebSocket
	bye               // either end is done; with no reason, it is a drop
)

// issued describes a token that the server hands out now.
func (s sign) issued() reconnect.Token {
	token := s.token
	if s.lifetime > 0 {
		token.IssuedAt = stamp()
		token.ExpiresAt = token.IssuedAt.Add(s.lifetime.Duration())
	}
	return token
}

func tokenOf(secret string) reconnect.Token {
	if secret == "" {
		return reconnect.Token{}
	}
	return reconnect.Token{Fingerprint: reconnect.Fingerprint(secret)}
}
