package protocol

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"strings"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// Colyseus is that of versions 0.16 to 0.18. A player is named by their sessionId,
// which a resume keeps.
const Colyseus Name = "colyseus"

var colyseus = &Protocol{
	Name: Colyseus, Title: "Colyseus", Transport: OverHTTP, ShowsResume: true,
	Summary: "Colyseus 0.16 to 0.18, with automatic and manual resumes.",
	Recognise: func(m Message) bool {
		return m.Kind == Request && (reservesSeat(m.Request) || entersRoom(m.Request) && hasColyseusIDs(m.Request))
	},
	Follows:   func(r *http.Request) bool { return reservesSeat(r) || entersRoom(r) },
	Route:     func(r *http.Request, _ []byte) Route { return Route{Key: r.URL.Query().Get("sessionId")} },
	Redirect:  redirectColyseus,
	NewReader: func() Reader { return &colyseusReader{} },
}

// Opcodes, which are in the low bits of a message's first byte.
const (
	colyseusOpcodeMask = 0x1F
	colyseusJoinRoom   = 10
	colyseusError      = 11
	colyseusLeaveRoom  = 12
	colyseusRoomState  = 14
)

// Close codes.
const (
	colyseusConsented         = 4000 // a leave, or else a kick
	colyseusShutdown          = 4001
	colyseusWithError         = 4002 // a bad message, or a manual resume over an open socket
	colyseusFailedToReconnect = 4003
	colyseusMayReconnect      = 4010
)

// colyseusNoSeat has the errors that stand alike for a lapsed seat, a spent token
// and a missing room. Those of 0.16 have four digits.
var colyseusNoSeat = map[int]bool{522: true, 524: true, 4212: true, 4214: true}

var (
	colyseusMatchmaking = regexp.MustCompile(`/matchmake/(joinOrCreate|create|join|joinById|reconnect)/[^/]+$`)
	colyseusRoomPath    = regexp.MustCompile(`/[\w-]{9}/[\w-]+$`)
)

func reservesSeat(r *http.Request) bool {
	return r.Method == http.MethodPost && colyseusMatchmaking.MatchString(r.URL.Path)
}

func entersRoom(r *http.Request) bool {
	return websocket.IsWebSocketUpgrade(r) && r.URL.Query().Has("sessionId")
}

// hasColyseusIDs tells a room's address from that of any game with a sessionId.
func hasColyseusIDs(r *http.Request) bool {
	const idLength = 9
	return len(r.URL.Query().Get("sessionId")) == idLength && colyseusRoomPath.MatchString(r.URL.Path)
}

// redirectColyseus keeps a client from going around the tap to a reservation's publicAddress.
func redirectColyseus(body []byte, via func(address string) string) []byte {
	if !gjson.ValidBytes(body) {
		return body
	}
	for _, field := range []string{"publicAddress", "room.publicAddress"} {
		if address := gjson.GetBytes(body, field).Str; address != "" {
			if redirected, err := sjson.SetBytes(body, field, via(address)); err == nil {
				body = redirected
			}
		}
	}
	return body
}

type colyseusReader struct {
	resumes      bool
	welcomed     bool
	clientIsDone bool // so the server's close is only an answer
}

func (c *colyseusReader) Peek(fault.End) int {
	if c.welcomed {
		return 1
	}
	return 512 // a token and a serializer's name, or an error's code and words
}

func (c *colyseusReader) Read(m Message) []Sign {
	switch {
	case m.Kind == Request:
		return c.readRequest(m)
	case m.Kind == Response:
		return c.readResponse(m)
	case m.Kind == Close:
		return c.readClose(m)
	case len(m.Data) == 0:
		return nil
	}
	switch opcode, fromServer := m.Data[0]&colyseusOpcodeMask, m.FromServer(); {
	case opcode == colyseusJoinRoom && fromServer && !c.welcomed:
		return c.readWelcome(m.Data[1:])
	case opcode == colyseusJoinRoom && !fromServer:
		return []Sign{{Says: Ack}}
	case opcode == colyseusRoomState && fromServer:
		return []Sign{{Says: Snapshot}}
	case opcode == colyseusError && fromServer:
		return c.readError(m.Data[1:])
	case opcode == colyseusLeaveRoom && !fromServer:
		c.clientIsDone = true
		return []Sign{{Says: Bye, Reason: reconnect.Left}}
	}
	return nil
}

// readRequest reads a socket's address, or the POST with which a manual resume begins.
func (c *colyseusReader) readRequest(m Message) []Sign {
	query := m.Request.URL.Query()
	token := cmp.Or(query.Get("reconnectionToken"), gjson.GetBytes(m.Data, "reconnectionToken").Str)
	if m.Request.Method == http.MethodPost && token == "" {
		return nil
	}
	c.resumes = token != ""
	room := path.Base(m.Request.URL.Path)
	return []Sign{{Says: Hello, Player: query.Get("sessionId"), Match: room, Token: TokenOf(token)}}
}

// readResponse reads a seat reservation. Version 0.16 sends its errors with status 200.
func (*colyseusReader) readResponse(m Message) []Sign {
	code := m.Status
	if gjson.GetBytes(m.Data, "error").Exists() {
		code = cmp.Or(int(gjson.GetBytes(m.Data, "code").Int()), code)
	}
	const firstOwnCode = 520
	switch key := gjson.GetBytes(m.Data, "sessionId").Str; {
	case code >= firstOwnCode:
		return colyseusRefusal(colyseusNoSeat[code])
	case code >= http.StatusBadRequest:
		return []Sign{{Says: Refusal, Reason: reconnect.Reason(fmt.Sprint("http_", code))}}
	case key != "":
		return []Sign{{Says: Keyed, Key: key}}
	}
	return nil
}

// readError reads a code and words. Version 0.16 gives a lapsed seat no code.
func (*colyseusReader) readError(data []byte) []Sign {
	const twoBytes = 0xCD
	coded := len(data) >= 3 && data[0] == twoBytes && colyseusNoSeat[int(binary.LittleEndian.Uint16(data[1:]))]
	return colyseusRefusal(coded || bytes.Contains(data, []byte("seat reservation expired")))
}

// colyseusRefusal leaves it to the tap's history to say why a seat is gone. Any
// other error means that the room's code threw.
func colyseusRefusal(noSeat bool) []Sign {
	if noSeat {
		return []Sign{{Says: Refusal}}
	}
	return []Sign{{Says: Refusal, Reason: "room_error"}}
}

// readWelcome reads a token and a serializer's name, each after a length byte.
func (c *colyseusReader) readWelcome(data []byte) []Sign {
	if len(data) == 0 || len(data) <= int(data[0]) {
		return nil
	}
	c.welcomed = true
	end := 1 + int(data[0])
	welcome := Sign{Says: Welcome, Token: TokenOf(string(data[1:end])), Entry: Fresh, SyncedBy: Snapshot}
	if c.resumes {
		welcome.Entry = Resumed
	}
	if strings.HasPrefix(string(data[end:]), "\x04none") {
		welcome.SyncedBy = Ack // a room with no state sends none
	}
	return []Sign{welcome}
}

// readClose takes the server's close for a kick unless its code says otherwise: it
// is 4000 by default, 1000 from the idle plugin, or the game's own.
func (c *colyseusReader) readClose(m Message) []Sign {
	const firstOwnCode = 3000
	switch code := m.CloseCode; {
	case !m.FromServer() || c.clientIsDone:
		c.clientIsDone = true
		return nil
	case code == colyseusShutdown:
		return []Sign{{Says: Bye, Reason: reconnect.ServerRestarted}}
	case code == colyseusWithError:
		return []Sign{{Says: Bye, MayEvict: true}} // onDrop may still hold the seat
	case code == colyseusFailedToReconnect, code == colyseusMayReconnect:
		return nil
	case code == colyseusConsented, code == websocket.CloseNormalClosure, code >= firstOwnCode:
		return []Sign{{Says: Bye, Reason: reconnect.Kicked}}
	}
	return nil
}
