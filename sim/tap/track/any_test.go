package track_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
	"github.com/rejoin-console/rejoin/sim/tap/track"
)

// Clients choose the signs, so no order of them may break the tracker or its claims.
func TestAnySignsInAnyOrder(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		datagrams := rapid.Bool().Draw(r, "datagrams")
		s := newScript(t, track.Config{Datagrams: datagrams, Solo: rapid.Bool().Draw(r, "solo")})
		read := rapid.SampledFrom([]*protocol.Protocol{telling, blind, plain}).Draw(r, "protocol")
		conns := []*conn{s.connect(read)}
		kinds := map[bool][]fault.Kind{false: fault.StreamKinds(), true: fault.DatagramKinds()}[datagrams]
		anyConn := func() *conn { return rapid.SampledFrom(conns).Draw(r, "conn") }
		anyPlayer := func() string { return rapid.SampledFrom(s.Standings(s.now)).Draw(r, "player").Player }
		resumeShown := false
		send := func(*rapid.T) {
			sign := anySign(r)
			resumeShown = resumeShown || sign.Says == protocol.Welcome && sign.Entry == protocol.Resumed
			anyConn().send(fault.End(rapid.IntRange(0, 1).Draw(r, "from")), []protocol.Sign{sign})
		}
		r.Repeat(map[string]func(*rapid.T){
			"send": send, "send again": send, "send more": send,
			"open":    func(*rapid.T) { conns = append(conns, s.open(read)) },
			"connect": func(*rapid.T) { conns = append(conns, s.connect(read)) },
			"play":    func(*rapid.T) { s.during(1200*time.Millisecond, anyConn().plays) },
			"close":   func(*rapid.T) { s.Close(s.now, anyConn().Conn) },
			"reread":  func(*rapid.T) { s.Reread(anyConn().Conn, read) },
			"inject":  func(*rapid.T) { s.inject(anyPlayer(), rapid.SampledFrom(kinds).Draw(r, "kind"), second) },
			"heal":    func(*rapid.T) { s.Heal(s.now, anyPlayer()) },
			"wait":    func(*rapid.T) { s.wait(rapid.SampledFrom([]time.Duration{second, grace}).Draw(r, "wait")) },
			"align": func(*rapid.T) {
				step := rapid.SampledFrom(reconnect.Steps).Draw(r, "step")
				s.Align(s.now, reconnect.Event{At: s.now, Player: anyPlayer(), Step: step})
			},
		})
		s.Stop(s.now)

		admissions := map[string]int{}
		for _, e := range s.events {
			require.NotEmpty(r, e.Player)
			require.False(r, e.At.Before(start) || e.At.After(s.now), e)
			require.True(r, resumeShown || e.Step != reconnect.Accepted && e.Step != reconnect.Synced, e)
			if e.Step == reconnect.Joined || e.Step == reconnect.Accepted || e.Step == reconnect.Returned {
				admissions[e.Session]++
				require.Equal(r, 1, admissions[e.Session], e)
			}
		}
	})
}

func anySign(r *rapid.T) protocol.Sign {
	word := func(label string) string { return rapid.SampledFrom([]string{"", "", "a", "b"}).Draw(r, label) }
	return protocol.Sign{
		Says:   protocol.Meaning(rapid.IntRange(int(protocol.Identity), int(protocol.Misread)).Draw(r, "says")),
		Player: word("name"), Token: protocol.TokenOf(word("secret")), Reason: reconnect.Reason(word("reason")),
		Entry: protocol.Entry(rapid.IntRange(0, 2).Draw(r, "entry")), Tacit: rapid.Bool().Draw(r, "tacit"),
	}
}
