package tap

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// generic reads any WebSocket game. All it knows is who connects, whether the
// server answers, and how each end closes.
type generic struct {
	place, field string
	public       bool // the field holds a name, and not something that could be a credential
}

func newGeneric(playerBy string) (reader, error) {
	place, field, _ := strings.Cut(cmp.Or(playerBy, "query:player"), ":")
	if field == "" || !slices.Contains([]string{"query", "header", "cookie", "json"}, place) {
		return nil, invalid("name the player by query:NAME, header:NAME, cookie:NAME or json:PATH, not %q", playerBy)
	}
	names := regexp.MustCompile(`(?i)(player|user|name|nick|device|account|client)([-_.]?id)?$|^u?id$`)
	return generic{place: place, field: field, public: names.MatchString(field)}, nil
}

func (generic) peek() int { return 0 }

func (generic) follows(r *http.Request) bool { return websocket.IsWebSocketUpgrade(r) }

func (g generic) route(r *http.Request, _ []byte) route {
	var value string
	switch g.place {
	case "query":
		value = r.URL.Query().Get(g.field)
	case "header":
		value = r.Header.Get(g.field)
	case "cookie":
		if cookie, err := r.Cookie(g.field); err == nil {
			value = cookie.Value
		}
	default:
		return route{} // the first message tells
	}
	return route{greeting: g.hello(value)}
}

// hello names the player by a value's fingerprint if the value could be a secret.
func (g generic) hello(value string) sign {
	const longestName = 40 // a UUID fits; a signed token does not
	if !g.public || len(value) > longestName {
		value = tokenOf(value).Fingerprint
	}
	return sign{says: hello, player: value}
}

func (g generic) read(m message) []sign {
	switch {
	case m.status >= http.StatusBadRequest:
		return []sign{{says: refusal, reason: reconnect.Reason(fmt.Sprint("http_", m.status))}}
	case m.overHTTP:
		return nil
	case m.closeCode == websocket.CloseNormalClosure && m.from == fault.Client:
		return []sign{{says: bye, reason: reconnect.Left}}
	case m.closeCode != 0 && m.from == fault.Server:
		return []sign{{says: refusal, reason: reconnect.Reason(fmt.Sprint("close_", m.closeCode))}}
	case m.closeCode != 0:
		return nil
	case m.from == fault.Server:
		return []sign{{says: welcome, syncedBy: welcome}}
	case g.place == "json":
		return []sign{g.hello(gjson.GetBytes(m.data, g.field).String())}
	}
	return nil
}
