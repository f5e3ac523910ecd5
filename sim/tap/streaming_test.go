package tap

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// endless is a server whose responses say one line and then stay open.
type endless struct{ ended chan struct{} }

func (e endless) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", r.Header.Get("Accept"))
	fmt.Fprint(w, "data: first\n\n")
	w.(http.Flusher).Flush()
	<-r.Context().Done()
	e.ended <- struct{}{}
}

func (r *rig) listenTo(target, accept string) io.ReadCloser {
	r.t.Helper()
	request, _ := http.NewRequestWithContext(r.t.Context(), http.MethodGet, r.URL()+target, nil)
	request.Header.Set("Accept", accept)
	response, err := http.DefaultClient.Do(request)
	require.NoError(r.t, err)
	line, err := bufio.NewReader(response.Body).ReadString('\n')
	require.NoError(r.t, err)
	require.Equal(r.t, "data: first\n", line)
	return response.Body
}

func TestAFollowedResponseIsNotHeldUntilItsEnd(t *testing.T) {
	server := endless{make(chan struct{}, 1)}
	r := newRig(t, Config{Protocol: protocol.SocketIO}, server.serve)
	r.listenTo(engine, "text/plain").Close()
	<-server.ended
}

func TestAnEventStreamIsASession(t *testing.T) {
	server := endless{make(chan struct{}, 3)}
	r := newRig(t, Config{}, server.serve)
	const target, events = "/events?player=ana", "text/event-stream"
	body := r.listenTo(target, events)
	r.interrupt("ana", fault.Cut)
	_, err := io.ReadAll(body)
	require.Error(t, err)
	<-server.ended

	body = r.listenTo(target, events)
	r.await("joined 1, dropped 1 cut, detected 1, held 1 connection_lost?, attempted 2?, returned 2")
	r.interrupt("ana", fault.HalfOpen)
	_, err = io.ReadAll(body)
	require.Error(t, err)
	assert.Never(t, func() bool { return len(server.ended) > 0 }, 100*blink, blink, "the server is not told")
}
