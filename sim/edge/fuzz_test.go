package edge_test

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/server"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// FuzzClient lets any client say anything, in a match with a player who must not suffer for it.
func FuzzClient(f *testing.F) {
	f.Add("player=ben&platform=web", `{"type":"join"} {"type":"ack","serial":1} {"type":"ping"} {"type":"leave"}`)
	f.Add("player=ben&match=m-1", `{"type":"join"} {"type":"input","seq":1,"dx":-9223372036854775808,"shoot":true} {"type":"join"}`)
	f.Add("player=ben", `{"type":"resume","token":"AAAA"} {"type":"ack","serial":-1}`)
	f.Add("player=%1b", `{"type":"welcome","state":{}}`)
	f.Fuzz(func(t *testing.T, rawQuery, messages string) {
		query, _ := url.ParseQuery(rawQuery) // net/http keeps what it can read too
		caller, err := wire.ParseCaller(query)
		if err != nil || caller.Player == "ana" {
			return
		}
		s := newStage(t, server.Config{})
		ana := s.join("ana").acknowledge()
		stranger := s.Dial(caller, &client{})
		for decoder := json.NewDecoder(strings.NewReader(messages)); ; s.wait(100 * time.Millisecond) {
			message := new(wire.Message)
			if decoder.Decode(message) != nil {
				break
			}
			stranger.Send(message)
		}
		stranger.Hangup()
		require.False(t, ana.closed)
		_, err = json.Marshal(ana.inbox)
		require.NoError(t, err)
	})
}
