package tap

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzRoutes shows any request, and any answer to it, to each reader.
func FuzzRoutes(f *testing.F) {
	f.Add("/matchmake/reconnect/room1", []byte(`{"reconnectionToken":"t","room":{"publicAddress":"game:2567/p"}}`))
	f.Add("/process/room1?sessionId=s&reconnectionToken=t", []byte(`{"publicAddress":7}`))
	f.Add("/socket.io/?EIO=4&transport=polling&sid=%ff", []byte(`40{"pid":"p"}`))
	f.Add("/?player=ana&match=", []byte(nil))
	f.Add("*", []byte(`{"publicAddress"00`))
	f.Fuzz(func(t *testing.T, target string, body []byte) {
		head := "GET " + target + " HTTP/1.1\r\nHost: tap\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n"
		request, err := http.ReadRequest(bufio.NewReader(strings.NewReader(head)))
		if err != nil {
			return
		}
		sent := bytes.Clone(body)
		for _, protocol := range []Protocol{Colyseus, SocketIO, Generic, Rejoin} {
			reader, err := newReader(Config{Protocol: protocol})
			require.NoError(t, err)
			if reader.follows(request) {
				reader.route(request, body)
			}
		}
		require.Equal(t, sent, body, "reading changed what goes on to the server")
		if rewritten, changed := (colyseus{}).rewrite(body, "tap"); changed {
			require.True(t, json.Valid(rewritten))
		}
	})
}
