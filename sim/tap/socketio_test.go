package tap

import (
	"compress/gzip"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

const (
	engine    = "/socket.io/?EIO=4"
	connected = `40{"sid":"ana","pid":"secret1"}`
	recovery  = `40{"pid":"secret1","offset":"7"}`
)

func (r *rig) connectSocket(request, reply string) (client, server peer) {
	client, server = r.dial(engine)
	client.tell(server, request)
	server.tell(client, reply)
	return client, server
}

func TestSocketIOOverPolling(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.SocketIO}, func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodGet {
			w.Header().Set("Content-Encoding", "gzip")
			body := gzip.NewWriter(w)
			fmt.Fprint(body, "42[\"missed\"]\x1e"+connected)
			body.Close()
		}
	})
	r.request(http.MethodPost, engine+"&sid=secretA", "40")
	_, body := r.request(http.MethodGet, engine+"&sid=secretA", "")
	assert.Contains(t, body, connected)

	r.inject("ana", fault.Cut, forever)
	status, _ := r.request(http.MethodGet, engine+"&sid=secretA", "")
	assert.Zero(t, status, "the cut session stays cut")
	status, _ = r.request(http.MethodPost, engine+"&sid=secretB", recovery)
	assert.Zero(t, status, "the player's network is down")

	r.Heal("ana")
	r.request(http.MethodPost, engine+"&sid=secretC", recovery)
	r.request(http.MethodGet, engine+"&sid=secretC", "")
	r.await("joined 1, dropped 1 cut, detected 1, held 1 connection_lost?, attempted 2, accepted 2, synced 2")

	client, server := r.dial(engine + "&sid=secretC")
	client.tell(server, "5")
	client.Close()
	r.await("synced 2, dropped 2, held 2 connection_lost?")
	r.requireNoSecret()
}

func TestSocketIOAnotherPidMeansStartingOver(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.SocketIO}, nil)
	_, ghost := r.connectSocket("40", connected)
	r.inject("ana", fault.HalfOpen, forever)
	r.Heal("ana")
	r.connectSocket(recovery, `40{"sid":"other","pid":"secret2"}`)
	ghost.Close()
	r.await("detected 1, attempted 2, joined 2, closed 1 timeout?")
	assert.Equal(t, "ana", r.recorded()[4].Player)
}

func TestSocketIOWithNoRecoveryIsKnownByAddress(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.SocketIO}, nil)
	client, _ := r.connectSocket("40", `40{"sid":"ana"}`)
	client.Close()
	r.await("held 1 connection_lost?")
	r.connectSocket("40", `40{"sid":"other"}`)
	r.await("attempted 2?, returned 2")
	assert.Equal(t, "ana", r.recorded()[3].Player)
}

func TestSocketIOFollowsTheFirstNamespace(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.SocketIO}, nil)
	client, server := r.connectSocket("40/game,", `40/game,{"sid":"ana"}`)
	client.tell(server, "41/chat,")
	server.tell(client, "41/game,")
	r.await("joined 1, closed 1 kicked, released 1 kicked")
}

func TestSocketIOPlayerIsNamedByAnEventsArguments(t *testing.T) {
	r := newRig(t, Config{PlayerBy: "json:sync.1"}, nil)
	enter := func(socket, seat string) {
		client, server := r.connectSocket("40/game,", `40/game,{"sid":"`+socket+`"}`)
		client.tell(server, `42/game,["sync","match-1","`+seat+`","secret"]`)
		server.tell(client, `42/game,["sync",{}]`)
	}
	enter("first", "0")
	enter("second", "1")
	r.interrupt("0", fault.Cut)
	r.interrupt("1", fault.Cut)
	enter("third", "0")
	r.await("attempted 3?, returned 3")
	assert.Equal(t, "0", r.recorded()[len(r.recorded())-1].Player)
	assert.Contains(t, r.Health().Fields, "json:sync.1")
	r.requireNoSecret()
}

func TestSocketIOInMessagePack(t *testing.T) {
	const head, tail = "\x83\xa4type\x00\xa4data", "\xa3nsp\xa1/"
	const reply = head + "\x82\xa3sid\xa3ana\xa3pid\xa7secret1" + tail
	r := newRig(t, Config{}, nil)
	r.connectSocket(head+"\xc0"+tail, reply)
	r.interrupt("ana", fault.Cut)
	client, server := r.connectSocket(head+"\x81\xa3pid\xa7secret1"+tail, reply)
	client.tell(server, "\x82\xa4type\x01"+tail)
	r.await("attempted 2, accepted 2, synced 2, closed 2 left, released 2 left")
}
