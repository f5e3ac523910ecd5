package protocol

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"
	"github.com/tinylib/msgp/msgp"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// SocketIO is that of versions 3 and 4. A player is named by their first socket
// id, and the first namespace that they join is their match.
const SocketIO Name = "socketio"

var socketIO = &Protocol{
	Name: SocketIO, Title: "Socket.IO", Transport: OverHTTP, ShowsResume: true,
	Summary:   "Socket.IO 4 over polling and WebSockets, in JSON or MessagePack, with connection state recovery.",
	Recognise: func(m Message) bool { return m.Kind == Request && speaksEngineIO(m.Request) },
	Follows:   speaksEngineIO,
	Route: func(r *http.Request, _ []byte) Route {
		return Route{Key: r.URL.Query().Get("sid"), Probe: probesUpgrade(r)}
	},
	NewReader: func() Reader { return &socketIOReader{} },
}

// The types of Socket.IO's own packets.
const (
	socketConnect      = 0
	socketDisconnect   = 1
	socketEvent        = 2
	socketConnectError = 4
)

func speaksEngineIO(r *http.Request) bool {
	return r.URL.Query().Get("EIO") == "4" && r.Method != http.MethodOptions
}

func probesUpgrade(r *http.Request) bool {
	return websocket.IsWebSocketUpgrade(r) && r.URL.Query().Has("sid")
}

type socketIOReader struct {
	namespace string // that is followed
	presented reconnect.Token
	connected bool
	upgraded  bool
}

func (s *socketIOReader) Peek(fault.End) int {
	if s.connected {
		return 32 + len(s.namespace) // enough for a disconnect
	}
	return Whole
}

func (s *socketIOReader) Read(m Message) (signs []Sign) {
	if m.Kind == Response && m.Status >= http.StatusBadRequest {
		if s.upgraded || probesUpgrade(m.Request) {
			return nil
		}
		return []Sign{{Says: Bye}} // the server no longer knows the session
	}
	eachEnginePacket(m, func(packet []byte, packed bool) {
		switch {
		case packed || packet[0] == '4':
			if p, ok := parseSocketPacket(packet, packed, false); ok {
				signs = append(signs, s.readPacket(p, m.FromServer())...)
			}
		case packet[0] == '0' && m.FromServer():
			open := gjson.ParseBytes(packet[1:])
			silence := reconnect.Millis(open.Get("pingInterval").Int() + open.Get("pingTimeout").Int())
			signs = append(signs, Sign{Says: Keyed, Key: open.Get("sid").Str}, Sign{Says: Heartbeat, Lifetime: silence})
		case string(packet) == "1":
			signs = append(signs, Sign{Says: Bye})
		case string(packet) == "5":
			s.upgraded, signs = true, append(signs, Sign{Says: Upgrade})
		}
	})
	return signs
}

func (s *socketIOReader) readPacket(p socketPacket, fromServer bool) []Sign {
	if s.namespace == "" && p.kind == socketConnect && !fromServer {
		s.namespace = p.namespace
	}
	if p.namespace != s.namespace {
		return nil
	}
	sign := Sign{Match: p.namespace, Token: TokenOf(p.data.Get("pid").Str)}
	switch {
	case p.kind == socketConnect && fromServer:
		s.connected = true
		sign.Says, sign.Player, sign.Transient, sign.Entry = Welcome, p.data.Get("sid").Str, true, s.entryOf(sign.Token)
	case p.kind == socketConnect:
		sign.Says, s.presented = Hello, sign.Token
	case p.kind == socketDisconnect && fromServer:
		s.connected, sign.Says, sign.Reason = false, Bye, reconnect.Kicked
	case p.kind == socketDisconnect:
		s.connected, sign.Says, sign.Reason = false, Bye, reconnect.Left
	default:
		sign.Says, sign.Reason = Refusal, "connect_error"
	}
	return []Sign{sign}
}

// entryOf goes by the pid that the server hands out. A server with no recovery has
// none, and leaves it to the game to give a seat back.
func (s *socketIOReader) entryOf(issued reconnect.Token) Entry {
	switch issued {
	case reconnect.Token{}:
		return Unsure
	case s.presented:
		return Resumed
	default:
		return Fresh
	}
}

// Decode gives an event's arguments under its name, and a connect's under "auth".
func (*socketIOReader) Decode(m Message) (documents [][]byte) {
	eachEnginePacket(m, func(packet []byte, packed bool) {
		p, ok := parseSocketPacket(packet, packed, true)
		switch all := p.data.Array(); {
		case ok && p.kind == socketConnect && p.data.IsObject():
			documents = append(documents, fmt.Appendf(nil, `{"auth":%s}`, p.data.Raw))
		case ok && p.kind == socketEvent && len(all) > 1 && all[0].Type == gjson.String:
			_, arguments, _ := strings.Cut(strings.Replace(p.data.Raw, all[0].Raw, "", 1), ",")
			documents = append(documents, fmt.Appendf(nil, `{%s:[%s}`, all[0].Raw, arguments))
		}
	})
	return documents
}

// eachEnginePacket visits the Engine.IO packets of a message, none of them empty.
// Over polling they are joined by 0x1E, and a binary one is "b" and base64.
func eachEnginePacket(m Message, visit func(packet []byte, binary bool)) {
	switch {
	case len(m.Data) == 0:
	case m.Kind == Text || m.Kind == Binary:
		visit(m.Data, m.Kind == Binary)
	case m.Kind == Request || m.Kind == Response:
		for packet := range bytes.SplitSeq(m.Data, []byte{0x1E}) {
			encoded, binary := bytes.CutPrefix(packet, []byte("b"))
			if binary {
				packet, _ = base64.StdEncoding.AppendDecode(nil, encoded) // what is unreadable says nothing
			}
			if len(packet) > 0 {
				visit(packet, binary)
			}
		}
	}
}

type socketPacket struct {
	kind      int
	namespace string
	data      gjson.Result
}

// parseSocketPacket reads a packet of the handshake, or an event too if asked. As text
// it is "4", its type, a namespace and an id if it has them, and JSON.
func parseSocketPacket(packet []byte, packed, events bool) (p socketPacket, ok bool) {
	wanted := func(kind int) bool {
		return kind == socketConnect || kind == socketDisconnect || kind == socketConnectError ||
			events && kind == socketEvent
	}
	if packed {
		return parsePackedPacket(packet, wanted)
	}
	if len(packet) < 2 || packet[0] != '4' || !wanted(int(packet[1]-'0')) {
		return p, false
	}
	p.kind, p.namespace, packet = int(packet[1]-'0'), "/", packet[2:]
	if bytes.HasPrefix(packet, []byte("/")) {
		var namespace []byte
		namespace, packet, _ = bytes.Cut(packet, []byte(","))
		namespace, _, _ = bytes.Cut(namespace, []byte("?"))
		p.namespace = string(namespace)
	}
	p.data = gjson.ParseBytes(bytes.TrimLeft(packet, "0123456789"))
	return p, true
}

// parsePackedPacket reads the msgpack parser's {type, data, nsp}. The type comes first,
// so most packets are passed over without being decoded.
func parsePackedPacket(packet []byte, wanted func(kind int) bool) (p socketPacket, ok bool) {
	_, fields, err := msgp.ReadMapHeaderBytes(packet)
	value, typed := bytes.CutPrefix(fields, []byte("\xa4type"))
	if err != nil || !typed || len(value) == 0 || !wanted(int(value[0])) {
		return p, false
	}
	var text bytes.Buffer
	if _, err := msgp.UnmarshalAsJSON(&text, packet); err != nil {
		return p, false
	}
	whole := gjson.Parse(text.String())
	return socketPacket{kind: int(value[0]), namespace: whole.Get("nsp").Str, data: whole.Get("data")}, true
}
