package tap

import (
	"fmt"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

const (
	blink   = time.Millisecond
	forever = time.Hour
	lost    = websocket.CloseAbnormalClosure

	resumedReply = `{"type":"welcome","resumed":true,"token":"secret-2","tick":9,"state":{"score":3}}`
)

func (r *rig) join(player string) (client, server peer) {
	client, server = r.dial("/?player=" + player)
	client.tell(server, `{"type":"join"}`)
	server.tell(client, fmt.Sprintf(`{"type":"welcome","match":"m-1","token":"secret-of-%s","lifetime_ms":5000}`, player))
	client.tell(server, `{"type":"ack"}`)
	return client, server
}

func (r *rig) attempt() (client, server peer) {
	client, server = r.dial("/?player=ana")
	client.tell(server, `{"type":"resume","token":"secret-of-ana"}`)
	return client, server
}

func TestCutKeepsOnePlayerOutWhileOthersPlayOn(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Rejoin}, nil)
	ana, anaAtServer := r.join("ana")
	ben, benAtServer := r.join("ben")

	r.inject("ana", fault.Cut, forever)
	ana.hearClose(lost)
	anaAtServer.hearClose(lost)
	_, _, err := (&websocket.Dialer{HandshakeTimeout: patience}).Dial(r.socketURL("/?player=ana"), nil)
	require.ErrorContains(t, err, "EOF", "a retry fails at once")
	ben.tell(benAtServer, "playing")

	r.Heal("ana")
	ana, anaAtServer = r.attempt()
	anaAtServer.tell(ana, resumedReply)
	ana.tell(anaAtServer, `{"type":"ack"}`)
	r.await("joined 1, joined 2, dropped 1 cut, detected 1, held 1 connection_lost?, attempted 3, accepted 3, restored 3, synced 3")
	r.requireNoSecret()

	joined := r.recorded()[0]
	assert.Equal(t, reconnect.Fingerprint("secret-of-ana"), joined.Token.Fingerprint)
	assert.Equal(t, 5*time.Second, joined.Token.ExpiresAt.Sub(joined.Token.IssuedAt))
	assert.Equal(t, []any{"ana", "m-1", reconnect.ByTap}, []any{joined.Player, joined.Match, joined.By})
}

func TestTheSlotIsPresumedReleasedAfterTheGracePeriod(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Rejoin, Grace: 20}, nil)
	client, _ := r.join("ana")
	client.Close()
	r.await("dropped 1, held 1 connection_lost?, released 1 grace_expired?")
}

func TestHalfOpenLeavesTheServerToFindOut(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Rejoin}, nil)
	client, server := r.join("ana")
	r.interrupt("ana", fault.HalfOpen)
	client.hearClose(lost)

	_ = server.SetReadDeadline(time.Now().Add(100 * time.Millisecond))
	_, _, err := server.ReadMessage()
	require.ErrorContains(t, err, "timeout")
	server.Close()
	r.await("joined 1, dropped 1 half_open, detected 1, held 1 timeout?")
}

func TestABlackholeThatHealsIsNoDrop(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Rejoin}, nil)
	client, server := r.join("ana")
	r.inject("ana", fault.Blackhole, forever)
	client.say("one")
	client.say("two")
	heard := make(chan string, 1)
	go func() { text, _ := server.next(); heard <- text }()
	require.Never(t, func() bool { return len(heard) > 0 }, 100*time.Millisecond, 5*time.Millisecond)

	r.Heal("ana")
	assert.Equal(t, "one", <-heard)
	server.hear("two")
	assert.Equal(t, "joined 1", r.story())
}

func TestABlackholeIsADropOnceTheServerGivesUp(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Rejoin}, nil)
	client, server := r.join("ana")
	r.inject("ana", fault.Blackhole, forever)
	injected := time.Now()
	server.Close()
	r.await("dropped 1 blackhole, held 1 timeout?")
	assert.False(t, r.recorded()[1].At.After(injected), "the drop dates from the start of the silence")

	r.Heal("ana")
	client.hearClose(lost)
	r.await("detected 1")
}

func TestLagDelaysAndKeepsOrder(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Rejoin}, nil)
	client, server := r.join("ana")
	const delay = 50 * time.Millisecond
	require.NoError(t, r.Inject("ana", fault.Fault{Kind: fault.Lag, For: forever, Delay: delay, Jitter: delay}))
	earliest := time.Now().Add(delay)
	for i := range 50 {
		server.say(fmt.Sprint(i))
	}
	for i := range 50 {
		client.hear(fmt.Sprint(i))
		require.False(t, time.Now().Before(earliest))
	}
}

func TestLoseReply(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Rejoin}, nil)
	r.join("ana")
	r.interrupt("ana", fault.LoseReply)
	client, server := r.attempt()
	server.say(resumedReply)
	client.hearClose(lost)
	server.hearClose(lost)

	client, server = r.attempt()
	server.tell(client, `{"type":"refused","reason":"token_used"}`)
	r.await("accepted 2, restored 2, dropped 2 lose_reply, detected 2, held 2 connection_lost?, attempted 3, refused 3 token_used")
}

func TestCutDuringRestore(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Rejoin}, nil)
	r.join("ana")
	r.interrupt("ana", fault.CutDuringRestore)
	client, server := r.attempt()
	server.tell(client, resumedReply)
	client.say(`{"type":"ack"}`)
	server.hearClose(lost)
	r.await("restored 2, dropped 2 cut_during_restore, detected 2, held 2 connection_lost?")
}

func TestLateClose(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Rejoin}, nil)
	_, old := r.join("ana")
	r.interrupt("ana", fault.LateClose)
	client, server := r.attempt()
	server.tell(client, resumedReply)
	old.hearClose(lost)
	server.tell(client, "the new socket is untouched")
	r.await("accepted 2, restored 2, closed 1 connection_lost?")
}

func TestInjectRefusesWhatItCannotDo(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Rejoin}, nil)
	r.join("ana")
	require.ErrorIs(t, r.Inject("ana", fault.Fault{Kind: fault.Kick}), reconnect.ErrInvalid)
	require.ErrorIs(t, r.Inject("ben", fault.Fault{Kind: fault.Cut}), reconnect.ErrNotFound)
}

func TestANamedDeviceIsOnItsPlayersEvents(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Rejoin}, nil)
	r.NameDevice("127.0.0.1", "Pixel 8")
	r.join("ana")
	assert.Equal(t, reconnect.Attributes{"address": "127.0.0.1", "device": "Pixel 8"}, r.recorded()[0].Attributes)
}
