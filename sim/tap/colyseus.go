package tap

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"net/http"
	"path"
	"strings"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// Opcodes, error codes and close codes of Colyseus 0.17 and 0.18.
const (
	colyseusOpcodeMask = 0x1F
	colyseusJoinRoom   = 10
	colyseusError      = 11
	colyseusLeaveRoom  = 12
	colyseusRoomState  = 14

	colyseusUint16  = 0xCD // precedes a number of two bytes
	colyseusNoRoom  = 522
	colyseusExpired = 524

	colyseusConsented = 4000
	colyseusShutdown  = 4001
	colyseusEvicted   = 4002
)

// colyseus reads Colyseus. A player is named by their sessionId, which a resume
// keeps.
type colyseus struct{}

func (colyseus) peek() int { return 1 }

func (colyseus) follows(r *http.Request) bool {
	if websocket.IsWebSocketUpgrade(r) {
		return r.URL.Query().Has("sessionId")
	}
	return r.Method == http.MethodPost && strings.Contains(r.URL.Path, "/matchmake/reconnect/")
}

// route keys a resume by its token, which joins the POST of a manual resume to
// the socket that follows it.
func (colyseus) route(r *http.Request, body []byte) route {
	query := r.URL.Query()
	token := tokenOf(query.Get("reconnectionToken"))
	if r.Method == http.MethodPost {
		token = tokenOf(gjson.GetBytes(body, "reconnectionToken").String())
	}
	greeting := sign{says: hello, player: query.Get("sessionId"), match: path.Base(r.URL.Path), token: token}
	return route{key: token.Fingerprint, greeting: greeting}
}

func (c colyseus) read(m message) []sign {
	switch {
	case m.status >= http.StatusBadRequest:
		return c.refusal(m.status)
	case m.closeCode != 0 && m.from == fault.Server:
		reasons := map[int]reconnect.Reason{
			colyseusConsented: reconnect.Left, colyseusShutdown: reconnect.ServerRestarted, colyseusEvicted: reconnect.Kicked,
		}
		return []sign{{says: bye, reason: reasons[m.closeCode]}}
	case m.overHTTP, len(m.data) == 0:
		return nil
	}
	switch opcode, fromServer := m.data[0]&colyseusOpcodeMask, m.from == fault.Server; {
	case opcode == colyseusJoinRoom && fromServer:
		return c.readWelcome(m.data[1:])
	case opcode == colyseusJoinRoom:
		return []sign{{says: ack}}
	case opcode == colyseusRoomState && fromServer:
		return []sign{{says: snapshot}}
	case opcode == colyseusError && fromServer:
		var code int
		if len(m.data) >= 4 && m.data[1] == colyseusUint16 {
			code = int(binary.LittleEndian.Uint16(m.data[2:]))
		}
		return c.refusal(code)
	case opcode == colyseusLeaveRoom && !fromServer:
		return []sign{{says: bye, reason: reconnect.Left}}
	}
	return nil
}

// refusal leaves the reason open for the codes that stand alike for a lapsed
// seat, a spent token and a missing room. Any other means that room code threw.
func (colyseus) refusal(code int) []sign {
	if code == colyseusNoRoom || code == colyseusExpired {
		return []sign{{says: refusal}}
	}
	return []sign{{says: refusal, reason: "room_error"}}
}

// readWelcome reads a token and a serializer's name, each after a length byte.
func (colyseus) readWelcome(data []byte) []sign {
	if len(data) == 0 || len(data) <= int(data[0]) {
		return nil
	}
	end := 1 + int(data[0])
	found := sign{says: welcome, token: tokenOf(string(data[1:end])), syncedBy: snapshot}
	if bytes.HasPrefix(data[end:], []byte("\x04none")) {
		found.syncedBy = ack // a room with no state sends none
	}
	return []sign{found}
}

// rewrites picks out seat reservations.
func (colyseus) rewrites(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.Contains(r.URL.Path, "/matchmake/")
}

// rewrite points a reservation's publicAddress at the tap, or the client would
// go around it.
func (colyseus) rewrite(body []byte, tapHost string) (rewritten []byte, changed bool) {
	address := gjson.GetBytes(body, "publicAddress").String()
	if address == "" || !json.Valid(body) {
		return body, false
	}
	if _, prefix, ok := strings.Cut(address, "/"); ok {
		tapHost += "/" + prefix
	}
	rewritten, err := sjson.SetBytes(body, "publicAddress", tapHost)
	return rewritten, err == nil
}
