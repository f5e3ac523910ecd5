package protocol

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

func TestPlayerByFindsTheName(t *testing.T) {
	jwt := "eyJhbGciOiJIUzI1NiJ9." + base64.RawURLEncoding.EncodeToString([]byte(`{"uid":"ana","tid":"secret"}`)) + ".c2ln"
	request := func(target, authorization string) Message {
		r := httptest.NewRequest(http.MethodGet, target, nil)
		r.Header.Set("Authorization", authorization)
		return Message{Kind: Request, Request: r}
	}
	data := func(text string) Message { return Message{Kind: Binary, Data: []byte(text)} }
	for _, c := range []struct {
		by      string
		message Message
		want    string
	}{
		{"jwt:uid", request("/ws?token="+jwt, ""), "ana"},
		{"JWT: uid", request("/ws", "Bearer "+jwt), "ana"},
		{"jwt:uid", data("\x08\x01\x12\x50" + jwt + "\x18"), "ana"},
		{"jwt:tid", data(jwt), reconnect.Fingerprint("secret")},
		{"jwt:sub", data(jwt), ""},
		{"json:user", data("\x00\x00\x00\x0e" + `{"user":"ana"}`), "ana"},
		{"json:user", data(`{"op":1}` + "\n" + `{"user":"ana"}`), "ana"},
		{"json:room+seat", data(`{"room":7,"seat":"0"}`), "7/0"},
		{"json:password", data(`{"password":"secret"}`), reconnect.Fingerprint("secret")},
		{`text:HELLO (?P<player>\w+)`, data("HELLO ana\n"), "ana"},
		{`text:HELLO (\w+)`, data("HELLO secret\n"), reconnect.Fingerprint("secret")},
	} {
		by, err := ParsePlayerBy(c.by)
		require.NoError(t, err)
		assert.Equal(t, c.want, by.Name(c.message, generic.NewReader()), c.by)
	}
}

func TestANameMayBeSplitAnywhereInATCPStream(t *testing.T) {
	for by, stream := range map[string]string{
		"json:user":                    `{"op":"join","user":"ana"}`,
		"json:seat":                    `{"op":"join","seat":12}`,
		`text:HELLO (?P<player>\w+)\n`: "HELLO ana\n",
	} {
		naming, err := ParsePlayerBy(by)
		require.NoError(t, err)
		want := naming.Name(Message{Kind: Chunk, Data: []byte(stream)}, nil)
		require.NotEmpty(t, want)
		for cut := 1; cut < len(stream); cut++ {
			reader := naming.Naming(tcp.NewReader())
			var signs []Sign
			for _, part := range []string{stream[:cut], stream[cut:]} {
				signs = append(signs, reader.Read(Message{Kind: Chunk, Data: []byte(part)})...)
			}
			assert.Equal(t, []Sign{{Says: Identity, Player: want}}, signs, "%s, cut at %d", by, cut)
		}
	}
}

func TestAClientThatNeverNamesItselfIsLetGoBy(t *testing.T) {
	by, err := ParsePlayerBy("json:user")
	require.NoError(t, err)
	reader := by.Naming(udp.NewReader())
	for range namedWithin - 1 {
		require.False(t, Say(reader.Read(Message{Kind: Datagram, Data: []byte("input")}), Hello))
	}
	assert.True(t, Say(reader.Read(Message{Kind: Datagram, Data: []byte("input")}), Hello))
}

// FuzzEveryReader shows any request and any two messages to each protocol.
func FuzzEveryReader(f *testing.F) {
	f.Add("sessionId=s&reconnectionToken=t", []byte("\x0a"), []byte("\x0a\xffshort"), uint8(Binary))
	f.Add("EIO=4", []byte(`42/game,7["sync", "m"]`), []byte("40/,\x1e44\x1ebgaR0eXBlAA=="), uint8(Request))
	f.Add("", []byte("\x82\xa4type\x02\xa4data\xdd\xff\xff\xff\xff"), []byte(`{"publicAddress":"game:2567/p"}`), uint8(Binary))
	f.Add("player=a", []byte(`{"type":"resume","token":7}`), []byte(`{"type":"welcome","state":{`), uint8(Text))
	by, _ := ParsePlayerBy("json:sync.0")
	f.Fuzz(func(t *testing.T, query string, fromClient, fromServer []byte, kind uint8) {
		r := httptest.NewRequest(http.MethodPost, "/matchmake/reconnect/room", nil)
		r.URL.RawQuery = query
		sent := bytes.Clone(fromClient)
		for _, p := range All() {
			inner := p.NewReader()
			reader := by.Naming(inner)
			for _, m := range []Message{
				{Kind: Request, Request: r},
				{Kind: Kind(kind), Request: r, Data: fromClient},
				{From: fault.Server, Kind: Kind(kind), Request: r, Data: fromServer},
			} {
				Recognise(p.Transport, m)
				reader.Read(m)
				Fields(m, inner)
			}
			if p.Redirect != nil {
				p.Redirect(fromServer, func(string) string { return "tap" })
			}
		}
		require.Equal(t, sent, fromClient, "reading changed what goes on to the server")
	})
}
