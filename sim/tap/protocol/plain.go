package protocol

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// The plain protocols, which read any traffic on their transport.
const (
	Generic Name = "generic"
	TCP     Name = "tcp"
	UDP     Name = "udp"
)

var generic = &Protocol{
	Name: Generic, Title: "Any WebSocket", Transport: OverHTTP,
	Summary:   "Any WebSocket or event stream: who connects, whether the server answers, and how each end closes.",
	Follows:   func(r *http.Request) bool { return websocket.IsWebSocketUpgrade(r) || AsksForEvents(r) },
	NewReader: func() Reader { return &genericReader{} },
}

var tcp = &Protocol{
	Name: TCP, Title: "Any TCP", Transport: OverTCP,
	Summary:   "Any TCP stream, a game's own TLS included: connections, and traffic that flows both ways.",
	NewReader: func() Reader { return &tcpReader{} },
}

var udp = &Protocol{
	Name: UDP, Title: "Any UDP", Transport: OverUDP,
	Summary:   "Any datagrams: clients, and traffic that flows both ways.",
	NewReader: func() Reader { return &udpReader{} },
}

// AsksForEvents reports whether a request is for a stream of server-sent events.
func AsksForEvents(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept"), "text/event-stream")
}

type genericReader struct{ answered bool }

func (g *genericReader) Peek(from fault.End) int {
	if from == fault.Server && !g.answered {
		return 1
	}
	return 0
}

func (g *genericReader) Read(m Message) []Sign {
	switch {
	case m.Kind == Request:
		return []Sign{{Says: Hello}}
	case m.Kind == Response && m.Status >= http.StatusMultipleChoices:
		return []Sign{{Says: Refusal, Reason: reconnect.Reason(fmt.Sprint("http_", m.Status))}}
	case m.Kind == Response:
		return []Sign{{Says: Welcome, Tacit: true, Unread: true}}
	case m.Kind == Close && m.FromServer():
		return []Sign{{Says: Refusal, Reason: reconnect.Reason(fmt.Sprint("close_", m.CloseCode))}}
	case m.Kind == Close && m.CloseCode == websocket.CloseNormalClosure:
		return []Sign{{Says: Bye, Reason: reconnect.Left}}
	case m.FromServer() && !g.answered:
		g.answered = true
		return []Sign{{Says: Welcome, Unread: true}}
	}
	return nil
}

type tcpReader struct{ spoke [2]bool }

func (t *tcpReader) Peek(from fault.End) int {
	if t.spoke[from] {
		return 0
	}
	return 1
}

func (t *tcpReader) Read(m Message) []Sign {
	if m.Kind == Open {
		return []Sign{{Says: Hello}}
	}
	if t.spoke[m.From] {
		return nil
	}
	// A greeting that the server sends before the client has spoken answers nothing.
	answers := m.FromServer() && t.spoke[fault.Client]
	t.spoke[m.From] = answers || !m.FromServer()
	if !m.FromServer() {
		return nil
	}
	return []Sign{{Says: Welcome, Tacit: !answers, Unread: true}}
}

type udpReader struct{ greeted, answered bool }

func (*udpReader) Peek(fault.End) int { return 0 }

func (u *udpReader) Read(m Message) []Sign {
	switch {
	case !u.greeted:
		u.greeted = true
		return []Sign{{Says: Hello}, {Says: Traffic}}
	case m.FromServer() && !u.answered:
		u.answered = true
		return []Sign{{Says: Welcome}, {Says: Traffic}}
	}
	return traffic
}
