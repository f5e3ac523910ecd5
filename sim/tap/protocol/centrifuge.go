package protocol

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"slices"

	centrifugal "github.com/centrifugal/protocol"
	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// Centrifuge is the protocol of that library and of Centrifugo. Every connection is
// new. A resume is one whose channels all recover the messages that it missed.
const Centrifuge Name = "centrifuge"

var centrifuge = &Protocol{
	Name: Centrifuge, Title: "Centrifuge", Transport: OverHTTP, ShowsResume: true,
	Summary: "Centrifuge and Centrifugo over WebSockets, in JSON or Protobuf, with channel recovery.",
	Recognise: func(m Message) bool {
		if m.Kind == Request {
			return slices.Contains(websocket.Subprotocols(m.Request), "centrifuge-protobuf")
		}
		first, _, _ := bytes.Cut(m.Data, []byte("\n"))
		command := gjson.ParseBytes(first)
		return m.Kind == Text && command.Get("connect").IsObject() && command.Get("id").Type == gjson.Number &&
			len(command.Map()) == 2
	},
	NewReader: func() Reader { return &centrifugeReader{} },
}

// The errors and close codes that have a word of Rejoin's. Any other goes by its number.
var centrifugeReasons = map[uint32]reconnect.Reason{
	100: reconnect.ServerError, 109: reconnect.TokenExpired, 3004: reconnect.ServerError, 3005: reconnect.TokenExpired,
	3500: reconnect.BadSignature, 3503: reconnect.Kicked, 3504: reconnect.AlreadyConnected,
}

type centrifugeReader struct {
	connectID uint32
	pending   map[uint32]bool // the subscriptions that await a reply, and whether each asked to recover

	connected, subscribed bool
	recovered, lost       bool // some channel's missed messages were, or were not, made up
	settled               bool // the welcome or the refusal is given
}

func (c *centrifugeReader) Peek(fault.End) int {
	if c.settled {
		return 0
	}
	return Whole
}

func (c *centrifugeReader) Read(m Message) []Sign {
	switch {
	case m.Kind == Response && m.Status >= 300:
		return []Sign{{Says: Refusal, Reason: reconnect.Reason(fmt.Sprint("http_", m.Status))}}
	case m.Kind == Close && m.FromServer():
		return centrifugeClose(uint32(m.CloseCode))
	case c.settled || m.Kind != Text && m.Kind != Binary:
		return nil
	case m.FromServer():
		return c.readReplies(m)
	}
	hello, asks := Sign{Says: Hello}, false
	for command := range centrifugeCommands(m) {
		if connect := command.Connect; connect != nil {
			c.connectID, c.pending, asks = command.Id, map[uint32]bool{}, true
			hello.Player = subjectOf(Message{Data: []byte(connect.Token)})
			for _, subscription := range connect.Subs {
				hello.Resumes = hello.Resumes || subscription.GetRecover()
			}
		}
		if subscribe := command.Subscribe; subscribe != nil && c.pending != nil && len(c.pending) < maxPending {
			c.pending[command.Id] = subscribe.Recover
			hello.Resumes, asks = hello.Resumes || subscribe.Recover, asks || subscribe.Recover
		}
	}
	if asks {
		return []Sign{hello}
	}
	return nil
}

// maxPending is well past the 128 channels that a server allows a client by default.
const maxPending = 1024

func (c *centrifugeReader) readReplies(m Message) []Sign {
	wasConnected := c.connected
	for reply := range centrifugeReplies(m) {
		recovering, awaited := c.pending[reply.Id]
		switch {
		case reply.Id == c.connectID && reply.Error != nil:
			c.settled = true
			return []Sign{{Says: Refusal, Reason: centrifugeReason("error_", reply.Error.Code)}}
		case reply.Connect != nil:
			c.connected = true
			for _, result := range reply.Connect.Subs {
				c.note(result.GetWasRecovering(), result)
			}
		case awaited:
			delete(c.pending, reply.Id)
			c.note(recovering, reply.Subscribe)
		}
	}
	switch {
	case !c.connected || len(c.pending) > 0:
		return nil
	case !c.subscribed && !wasConnected: // some clients subscribe only once they are connected
		return []Sign{{Says: Welcome, Tacit: true}}
	case !c.subscribed:
		return nil
	}
	c.settled = true
	welcome := Sign{Says: Welcome}
	if c.lost {
		welcome.Entry = Fresh
	} else if c.recovered {
		welcome.Entry = Resumed
	}
	return []Sign{welcome}
}

// note counts one channel's result, which is nil if the server refused the subscription.
func (c *centrifugeReader) note(recovering bool, result *centrifugal.SubscribeResult) {
	c.subscribed = true
	c.recovered = c.recovered || result.GetRecovered()
	c.lost = c.lost || recovering && !result.GetRecovered()
}

// centrifugeClose goes by the code's range: clients reconnect unless it is 3500 to 3999 or 4500 to 4999.
func centrifugeClose(code uint32) []Sign {
	const noPong = 3012
	refusal, bye := Sign{Says: Refusal, Reason: centrifugeReason("close_", code)}, Sign{Says: Bye}
	switch {
	case code < 3000:
		return nil
	case code == noPong:
		bye.Reason = reconnect.Timeout
	case code >= 4500: // the game's own
		bye.Reason = reconnect.Kicked
	case code%1000 >= 500:
		bye.Reason = refusal.Reason
	}
	return []Sign{refusal, bye}
}

func centrifugeReason(prefix string, code uint32) reconnect.Reason {
	return cmp.Or(centrifugeReasons[code], reconnect.Reason(fmt.Sprint(prefix, code)))
}

// Decode gives a client's commands as they are written in JSON.
func (*centrifugeReader) Decode(m Message) (documents [][]byte) {
	for command := range centrifugeCommands(m) {
		if document, err := centrifugal.NewJSONCommandEncoder().Encode(command); err == nil {
			documents = append(documents, document)
		}
	}
	return documents
}

func centrifugeCommands(m Message) iter.Seq[*centrifugal.Command] {
	if m.Kind == Binary {
		return decoded(centrifugal.NewProtobufCommandDecoder(m.Data).Decode)
	}
	return decoded(centrifugal.NewJSONCommandDecoder(m.Data).Decode)
}

func centrifugeReplies(m Message) iter.Seq[*centrifugal.Reply] {
	if m.Kind == Binary {
		return decoded(centrifugal.NewProtobufReplyDecoder(m.Data).Decode)
	}
	return decoded(centrifugal.NewJSONReplyDecoder(m.Data).Decode)
}

// decoded drains one of the library's decoders, whose last item may come with io.EOF.
func decoded[T any](next func() (*T, error)) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for {
			if item, err := next(); item == nil || !yield(item) || err != nil {
				return
			}
		}
	}
}
