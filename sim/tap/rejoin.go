package tap

import (
	"encoding/json"
	"net/http"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// rejoin reads the simulated server's own protocol, that of package wire.
type rejoin struct{}

func (rejoin) peek() int { return 512 }

func (rejoin) follows(r *http.Request) bool {
	return websocket.IsWebSocketUpgrade(r) && r.URL.Query().Get("player") != ""
}

func (rejoin) route(r *http.Request, _ []byte) route {
	return route{greeting: sign{says: name, player: r.URL.Query().Get("player")}}
}

func (rejoin) read(m message) []sign {
	field := func(name string) gjson.Result { return gjson.GetBytes(m.data, name) }
	var found sign
	switch kind, fromServer := wire.Type(field("type").Str), m.from == fault.Server; {
	case (kind == wire.Join || kind == wire.Resume) && !fromServer:
		found.says = hello
	case kind == wire.Ack && !fromServer:
		found.says = ack
	case kind == wire.Leave && !fromServer:
		return []sign{{says: bye, reason: reconnect.Left}}
	case kind == wire.Welcome && fromServer:
		found = sign{says: welcome, match: field("match").Str, asNew: !field("resumed").Bool(), syncedBy: ack}
		if state := json.RawMessage(field("state").Raw); json.Valid(state) {
			found.state, found.tick = state, new(field("tick").Int())
		}
	case kind == wire.Renew && fromServer:
		found.says = renewal
	case kind == wire.Refused && fromServer:
		found.says = refusal
	case kind == wire.Bye && fromServer:
		found.says = bye
	default:
		return nil
	}
	found.token, found.reason = tokenOf(field("token").Str), reconnect.Reason(clean(field("reason").Str))
	found.lifetime = reconnect.Millis(field("lifetime_ms").Int())
	return []sign{found}
}
