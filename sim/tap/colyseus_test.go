package tap

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

const (
	seat           = "/proc/room1?sessionId=ana"
	seatExpired    = "\x0b\xcd\x0c\x02"
	acknowledgment = "\x0a"
)

func (r *rig) enterRoom(target, token string) (client, server peer) {
	client, server = r.dial(target)
	server.tell(client, fmt.Sprintf("\x0a%c%s\x06schema", len(token), token))
	client.tell(server, acknowledgment)
	server.tell(client, "\x8estate") // the high bits are modifiers
	return client, server
}

func TestColyseusResumeAndLeave(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Colyseus}, nil)
	r.enterRoom(seat, "secret1")
	r.interrupt("ana", fault.Cut)
	client, server := r.enterRoom(seat+"&reconnectionToken=secret1", "secret2")
	client.tell(server, "\x0c")
	r.await("attempted 2, accepted 2, restored 2, synced 2, closed 2 left, released 2 left")
	assert.Equal(t, "room1", r.recorded()[0].Match)
	r.requireNoSecret()
}

func TestColyseusRoomWithNoStateIsSyncedByTheAcknowledgment(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Colyseus}, nil)
	client, server := r.dial(seat + "&reconnectionToken=secret1")
	server.tell(client, "\x0a\x07secret2\x04none")
	client.tell(server, acknowledgment)
	r.await("attempted 1, accepted 1, synced 1")
}

func TestColyseusRefusalsAreToldApartByHistory(t *testing.T) {
	for token, want := range map[string]string{
		"secret1": "refused 3 token_used?",
		"secret2": "released 2?, refused 3 grace_expired?",
		"secret9": "refused 3 bad_signature?",
	} {
		t.Run(token, func(t *testing.T) {
			r := newRig(t, Config{Protocol: protocol.Colyseus}, nil)
			r.enterRoom(seat, "secret1")
			r.interrupt("ana", fault.Cut)
			r.enterRoom(seat+"&reconnectionToken=secret1", "secret2")
			r.interrupt("ana", fault.Cut)
			client, server := r.dial(seat + "&reconnectionToken=" + token)
			server.tell(client, seatExpired)
			r.await("attempted 3, " + want)
		})
	}
}

func TestColyseusErrorInRoomCodeIsNotBlamedOnTheSeat(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Colyseus}, nil)
	r.enterRoom(seat, "secret1")
	r.interrupt("ana", fault.Cut)
	client, server := r.dial(seat + "&reconnectionToken=secret1")
	server.tell(client, "\x0b\x00\xa4oops")
	r.await("attempted 2, refused 2 room_error")
}

func TestColyseusManualResume(t *testing.T) {
	statuses := make(chan int, 2)
	statuses <- http.StatusOK
	statuses <- 524
	r := newRig(t, Config{Protocol: protocol.Colyseus}, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(<-statuses)
		fmt.Fprint(w, `{"sessionId":"ana"}`)
	})
	r.enterRoom(seat, "secret1")
	r.interrupt("ana", fault.Cut)

	r.request(http.MethodPost, "/matchmake/reconnect/room1", `{"reconnectionToken":"secret1"}`)
	r.enterRoom(seat+"&reconnectionToken=secret1", "secret2")
	r.request(http.MethodPost, "/matchmake/reconnect/room1", `{"reconnectionToken":"secret1"}`)
	r.await("held 1 connection_lost?, attempted 2, accepted 2, restored 2, synced 2, attempted 3, refused 3 token_used?")
}

func TestColyseusClientIsNotSentAroundTheTap(t *testing.T) {
	r := newRig(t, Config{Protocol: protocol.Colyseus}, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"sessionId":"ana","publicAddress":"eu.game.example/2567"}`)
	})
	_, body := r.request(http.MethodPost, "/matchmake/joinOrCreate/arena", "{}")
	assert.JSONEq(t, fmt.Sprintf(`{"sessionId":"ana","publicAddress":"%s/2567"}`, r.Address()), body)
}

func TestColyseusCloseCodes(t *testing.T) {
	const kicked, held = "closed 1 kicked, released 1 kicked", "joined 1, held 1 connection_lost?"
	for code, want := range map[int]string{
		4000: kicked, 1000: kicked, 4321: kicked, 4002: held, 4010: held, 1001: held, 4001: "released 1 server_restarted",
	} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			r := newRig(t, Config{Protocol: protocol.Colyseus}, nil)
			_, server := r.enterRoom(seat, "secret1")
			server.closeWith(code)
			r.await(want)
		})
	}
}

func TestColyseus016RefusesWithStatus200(t *testing.T) {
	r := newRig(t, Config{Grace: 1}, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"code":4214,"error":"reconnection token invalid or expired."}`)
	})
	r.enterRoom("/aB3-x_9Zq/room1?sessionId=Hk2_9sLq0", "secret1")
	r.interrupt("Hk2_9sLq0", fault.Cut)
	r.await("released 1 grace_expired?")
	r.request(http.MethodPost, "/matchmake/reconnect/room1", `{"reconnectionToken":"secret1"}`)
	r.await("attempted 2, refused 2 grace_expired?")
}

func TestColyseusClientsAreRoutedOnlyToNamedHosts(t *testing.T) {
	process := func(name string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, name, " ", r.URL.Path)
		}))
		t.Cleanup(server.Close)
		return server.Listener.Addr().String()
	}
	named, unnamed := process("named"), process("unnamed")
	r := newRig(t, Config{Hosts: []string{named}}, func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodPost {
			fmt.Fprintf(w, `{"room":{"publicAddress":"%s/eu"}}`, path.Base(request.URL.Path))
		} else {
			fmt.Fprint(w, "upstream")
		}
	})
	visit := func(host string) string {
		_, reservation := r.request(http.MethodPost, "/matchmake/join/"+host, "{}")
		prefix, atTap := strings.CutPrefix(gjson.Get(reservation, "room.publicAddress").Str, r.Address())
		require.True(t, atTap, reservation)
		_, answer := r.request(http.MethodGet, prefix+"/room1", "")
		return answer
	}
	assert.Equal(t, "named /eu/room1", visit(named))
	assert.Equal(t, "upstream", visit(unnamed))
	_, answer := r.request(http.MethodGet, "/~via/"+unnamed+"/room1", "")
	assert.Equal(t, "upstream", answer)
}
