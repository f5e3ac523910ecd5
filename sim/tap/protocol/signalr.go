package protocol

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"net/http"
	"strings"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"
	"github.com/tinylib/msgp/msgp"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// SignalR is ASP.NET Core's. Only a stateful reconnect is a resume. After any other
// the connection is new, and whether the game gave the seat back is not on the wire.
const SignalR Name = "signalr"

var signalR = &Protocol{
	Name: SignalR, Title: "SignalR", Transport: OverHTTP,
	Summary: "ASP.NET Core SignalR on any of its transports, in JSON or MessagePack, with stateful reconnect.",
	Recognise: func(m Message) bool {
		if m.Kind == Request {
			return negotiates(m.Request) && m.Request.URL.Query().Has("negotiateVersion")
		}
		return hubProtocolOf(m.Data) != ""
	},
	Follows: func(r *http.Request) bool {
		return negotiates(r) || websocket.IsWebSocketUpgrade(r) || r.Method != http.MethodOptions && connectionToken(r) != ""
	},
	Route:     func(r *http.Request, _ []byte) Route { return Route{Key: connectionToken(r), Outlived: true} },
	NewReader: func() Reader { return &signalRReader{} },
}

const (
	recordEnd = 0x1e // ends a handshake, and every message in JSON

	hubClose    = 7
	hubSequence = 9 // each end's first message after a stateful reconnect

	// A client's close comes by itself. The server's may follow any amount in one batch.
	signalRPeek = 2048
)

func negotiates(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(strings.TrimSuffix(r.URL.Path, "/"), "/negotiate")
}

// connectionToken is the secret that names a connection. A game's own ?id= is seldom of its length.
func connectionToken(r *http.Request) string {
	const length = 22 // 16 bytes in base64
	if id := r.URL.Query().Get("id"); len(id) == length && !negotiates(r) {
		return id
	}
	return ""
}

// hubProtocolOf gives the protocol that a client's handshake asks for, or "" for any other message.
func hubProtocolOf(data []byte) string {
	record, _, ended := bytes.Cut(data, []byte{recordEnd})
	if !ended || !bytes.HasPrefix(record, []byte("{")) || gjson.GetBytes(record, "version").Type != gjson.Number {
		return ""
	}
	return gjson.GetBytes(record, "protocol").Str
}

type signalRReader struct {
	token       reconnect.Token
	greeted     bool
	handshaking bool // the client's handshake awaits its answer
	packed      bool // messages are in MessagePack
	in, over    bool
}

func (s *signalRReader) Peek(from fault.End) int {
	if s.in && from == fault.Client {
		return signalRPeek
	}
	return Whole
}

func (s *signalRReader) Read(m Message) []Sign {
	switch {
	case s.over || m.Kind == Close:
		return nil
	case s.in && m.Kind == Text && !bytes.Contains(m.Data, []byte(`"type":7`)): // only a close matters now
		return nil
	case m.Kind == Request && !s.greeted:
		// A token that this connection did not negotiate is an earlier connection's.
		s.greeted, s.token = true, TokenOf(connectionToken(m.Request))
		return []Sign{{Says: Hello, Player: subjectOf(m), Token: s.token}}
	case m.Kind == Request && m.Request.Method == http.MethodDelete:
		return s.end(Sign{Says: Bye, Reason: reconnect.Left})
	case m.Kind == Response && (negotiates(m.Request) || m.Status > http.StatusAccepted):
		return s.readStatus(m)
	case !s.in && !m.FromServer() && hubProtocolOf(m.Data) != "":
		s.handshaking, s.packed = true, hubProtocolOf(m.Data) != "json"
		return nil
	case s.handshaking && m.FromServer() && len(m.Data) > 0:
		answer, rest, _ := bytes.Cut(m.Data, []byte{recordEnd})
		if gjson.GetBytes(answer, "error").Exists() {
			return s.end(Sign{Says: Refusal, Reason: "handshake_error"})
		}
		s.handshaking, s.in, m.Data = false, true, rest
		return append([]Sign{{Says: Welcome, Token: s.token}}, s.readMessages(m)...)
	}
	return s.readMessages(m)
}

// readStatus reads the answer to a negotiation, or a response that is no plain success.
func (s *signalRReader) readStatus(m Message) []Sign {
	field := func(name string) string { return gjson.GetBytes(m.Data, name).Str }
	switch key := cmp.Or(field("connectionToken"), field("connectionId")); {
	case s.in && m.Request.Method == http.MethodGet: // the server ended the polling
		return s.end(Sign{Says: Bye})
	case s.in:
		return nil
	case m.Status == http.StatusConflict:
		return s.end(Sign{Says: Refusal, Reason: reconnect.AlreadyConnected})
	case m.Status != http.StatusOK:
		return s.end(Sign{Says: Refusal, Reason: reconnect.Reason(fmt.Sprint("http_", m.Status))})
	case field("error") != "":
		return s.end(Sign{Says: Refusal, Reason: "negotiate_error"})
	case key != "":
		s.token = TokenOf(key)
		return []Sign{{Says: Keyed, Key: key}}
	}
	return nil
}

func (s *signalRReader) readMessages(m Message) (signs []Sign) {
	messages := jsonHubMessages
	if s.packed || m.Kind == Binary { // a stateful reconnect has no handshake
		messages = packedHubMessages
	}
	for kind, mayReconnect := range messages(m.Data) {
		switch {
		case kind == hubSequence && m.FromServer() && !s.in:
			s.in = true
			signs = append(signs, Sign{Says: Welcome, Entry: Resumed, Token: s.token})
		case kind == hubClose && !m.FromServer():
			return append(signs, s.end(Sign{Says: Bye, Reason: reconnect.Left})...)
		case kind == hubClose && mayReconnect:
			return append(signs, s.end(Sign{Says: Bye})...)
		case kind == hubClose:
			return append(signs, s.end(Sign{Says: Bye, Reason: reconnect.Kicked})...)
		}
	}
	return signs
}

func (s *signalRReader) end(sign Sign) []Sign {
	s.over = true
	return []Sign{sign}
}

// jsonHubMessages gives the type of each whole message, and whether it is a close that allows a reconnect.
func jsonHubMessages(data []byte) iter.Seq2[int, bool] {
	return func(yield func(int, bool) bool) {
		for record := range bytes.SplitAfterSeq(data, []byte{recordEnd}) {
			if !bytes.HasSuffix(record, []byte{recordEnd}) {
				return
			}
			kind := int(gjson.GetBytes(record, "type").Int())
			if !yield(kind, kind == hubClose && gjson.GetBytes(record, "allowReconnect").Bool()) {
				return
			}
		}
	}
}

// packedHubMessages does the same for MessagePack, where a message is its length and
// then a short array. The type comes first in it, and in a close the flag comes last.
func packedHubMessages(data []byte) iter.Seq2[int, bool] {
	const packedTrue = 0xc3
	return func(yield func(int, bool) bool) {
		for message := range lengthPrefixed(data) {
			if len(message) < 2 || !yield(int(message[1]), message[len(message)-1] == packedTrue) {
				return
			}
		}
	}
}

// lengthPrefixed gives each whole message that stands behind its length as a varint.
func lengthPrefixed(data []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for {
			message, size := protowire.ConsumeBytes(data)
			if size < 0 || !yield(message) {
				return
			}
			data = data[size:]
		}
	}
}

// Decode gives the messages of a batch. Of one in MessagePack it gives the target and
// the arguments, under the names that they have in JSON.
func (s *signalRReader) Decode(m Message) (documents [][]byte) {
	if !s.packed && m.Kind != Binary {
		return bytes.Split(bytes.TrimSuffix(m.Data, []byte{recordEnd}), []byte{recordEnd})
	}
	for message := range lengthPrefixed(m.Data) {
		var array bytes.Buffer
		if _, err := msgp.UnmarshalAsJSON(&array, message); err == nil {
			documents = append(documents, []byte(gjson.Get(array.String(), `{"target":3,"arguments":4}`).Raw))
		}
	}
	return documents
}

// subjectOf gives the user whom a JWT in a client's message is for, or "".
func subjectOf(m Message) string { return inDocuments(claims(m), "sub") }
