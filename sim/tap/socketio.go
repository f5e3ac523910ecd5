package tap

import (
	"bytes"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// socketIO reads Socket.IO 4, over HTTP polling and WebSocket. A player is named
// by their first socket id, and the first namespace they join is their match.
type socketIO struct{}

func (socketIO) peek() int { return 128 }

func (socketIO) follows(r *http.Request) bool {
	return r.URL.Query().Has("EIO") && r.Method != http.MethodOptions
}

func (socketIO) route(r *http.Request, _ []byte) route {
	return route{key: tokenOf(r.URL.Query().Get("sid")).Fingerprint}
}

func (s socketIO) read(m message) []sign {
	if m.status >= http.StatusBadRequest {
		return []sign{{says: bye}} // the server no longer knows the session
	}
	if !m.overHTTP {
		return s.readPacket(m.from, m.data)
	}
	var signs []sign
	for packet := range bytes.SplitSeq(m.data, []byte{0x1E}) {
		signs = append(signs, s.readPacket(m.from, packet)...)
	}
	return signs
}

// readPacket reads an Engine.IO packet: 0 opens, 1 closes, 5 upgrades, and 4
// carries a Socket.IO packet, of which 0 connects, 1 disconnects and 4 refuses.
func (socketIO) readPacket(from fault.End, packet []byte) []sign {
	switch {
	case bytes.HasPrefix(packet, []byte("0{")):
		silence := gjson.GetBytes(packet[1:], "pingInterval").Int() + gjson.GetBytes(packet[1:], "pingTimeout").Int()
		return []sign{{says: heartbeat, lifetime: reconnect.Millis(silence)}}
	case string(packet) == "1":
		return []sign{{says: bye}}
	case string(packet) == "5":
		return []sign{{says: upgrade}}
	case len(packet) < 2 || packet[0] != '4' || packet[1] != '0' && packet[1] != '1' && packet[1] != '4':
		return nil
	}
	found, payload := sign{match: "/"}, packet[2:]
	if bytes.HasPrefix(payload, []byte("/")) {
		var namespace []byte
		namespace, payload, _ = bytes.Cut(payload, []byte(","))
		namespace, _, _ = bytes.Cut(namespace, []byte("?"))
		found.match = string(namespace)
	}
	found.token = tokenOf(gjson.GetBytes(payload, "pid").String())
	switch kind, fromServer := packet[1], from == fault.Server; {
	case kind == '0' && fromServer:
		found.says, found.syncedBy, found.sameToken = welcome, welcome, true
		found.player = gjson.GetBytes(payload, "sid").String()
	case kind == '0':
		found.says = hello
	case kind == '1' && fromServer:
		found.says, found.reason = bye, reconnect.Kicked
	case kind == '1':
		found.says, found.reason = bye, reconnect.Left
	default:
		found.says, found.reason = refusal, "connect_error"
	}
	return []sign{found}
}
