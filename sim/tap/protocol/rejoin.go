package protocol

import (
	"encoding/json"
	"net/http"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// Rejoin is the simulated server's own protocol, that of package wire. It is
// never recognised, since many a game's own messages look the same.
const Rejoin Name = "rejoin"

var rejoin = &Protocol{
	Name: Rejoin, Title: "Rejoin", Transport: OverHTTP, ShowsResume: true,
	Summary: "The protocol of Rejoin's simulated server.",
	Follows: func(r *http.Request) bool {
		return websocket.IsWebSocketUpgrade(r) && r.URL.Query().Get("player") != ""
	},
	NewReader: func() Reader { return &rejoinReader{} },
}

type rejoinReader struct{ welcomed bool }

func (r *rejoinReader) Peek(fault.End) int {
	if r.welcomed {
		return 512
	}
	return Whole
}

func (r *rejoinReader) Read(m Message) []Sign {
	if m.Kind == Request {
		return []Sign{{Says: Identity, Player: m.Request.URL.Query().Get("player")}}
	}
	if len(m.Data) == 0 || m.Data[0] != '{' {
		return nil
	}
	field := func(name string) gjson.Result { return gjson.GetBytes(m.Data, name) }
	var found Sign
	switch kind, fromServer := wire.Type(field("type").Str), m.FromServer(); {
	case (kind == wire.Join || kind == wire.Resume) && !fromServer:
		found.Says = Hello
	case kind == wire.Ack && !fromServer:
		found.Says = Ack
	case kind == wire.Leave && !fromServer:
		return []Sign{{Says: Bye, Reason: reconnect.Left}}
	case kind == wire.Welcome && fromServer:
		r.welcomed = true
		found = Sign{Says: Welcome, Match: field("match").Str, Entry: Fresh, SyncedBy: Ack}
		if field("resumed").Bool() {
			found.Entry = Resumed
		}
		if state := json.RawMessage(field("state").Raw); json.Valid(state) {
			found.Event = &reconnect.Event{Step: reconnect.Restored, State: state, Tick: new(field("tick").Int())}
		}
	case kind == wire.Renew && fromServer:
		found.Says = Renewal
	case kind == wire.Refused && fromServer:
		found.Says = Refusal
	case kind == wire.Bye && fromServer:
		found.Says = Bye
	default:
		return nil
	}
	found.Token, found.Reason = TokenOf(field("token").Str), reconnect.Reason(field("reason").Str)
	found.Lifetime = reconnect.Millis(field("lifetime_ms").Int())
	return []Sign{found}
}
