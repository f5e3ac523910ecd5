package checklist_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
	"github.com/rejoin-console/rejoin/sim/live"
	"github.com/rejoin-console/rejoin/sim/tap"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// TestMain puts some badly behaved clients on the PATH.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"crasher": func() {
			fmt.Println("missing assets")
			os.Exit(3)
		},
		"quitter":    playOnce,
		"udp-client": sendDatagrams,
		// A launcher's game holds a connection to the address given for as long as it lives.
		"launcher": func() { _ = exec.Command("game", os.Args[1]).Run() },
		"game": func() {
			conn, _ := net.Dial("tcp", os.Args[1])
			_, _ = io.ReadAll(conn)
		},
	})
}

func playOnce() {
	conn, _, err := websocket.DefaultDialer.Dial(strings.Replace(os.Getenv("REJOIN_URL"), "http", "ws", 1)+"?player=ana", nil)
	if err == nil {
		err = conn.WriteJSON(wire.Message{Type: wire.Join})
	}
	for err == nil {
		var message wire.Message
		if err = conn.ReadJSON(&message); err == nil {
			err = conn.WriteJSON(wire.Message{Type: map[bool]wire.Type{true: wire.Ack, false: wire.Ping}[message.Token != ""], Serial: message.Serial})
		}
	}
}

func suiteFor(t *testing.T, command ...string) *checklist.Suite {
	t.Helper()
	server := live.New(live.Config{})
	listener := httptest.NewServer(server)
	t.Cleanup(listener.Close)
	t.Cleanup(server.Close)
	return &checklist.Suite{
		Server:  checklist.Server{Protocol: protocol.Rejoin, Grace: time.Second},
		Tap:     tap.Config{Upstream: listener.URL},
		Command: command, Patience: time.Minute,
	}
}

func run(t *testing.T, suite *checklist.Suite, only ...string) []checklist.Result {
	t.Helper()
	checks, err := checklist.Only(checklist.BuiltIn(suite.Server), only)
	require.NoError(t, err)
	results, err := suite.Run(t.Context(), checks, func(checklist.Result) {})
	require.NoError(t, err)
	return results
}

func TestAClientThatNeverConnectsPassesNothing(t *testing.T) {
	results := run(t, suiteFor(t, "crasher"))
	require.Len(t, results, 8)
	assert.Contains(t, results[0].Failures[0], "exit status 3. It last printed: missing assets")
	for _, result := range results {
		assert.Contains(t, result.Failures[0], "never connected", result.Name)
	}
}

func TestAServerThatIsDownIsNamedAsTheCause(t *testing.T) {
	stopped := httptest.NewServer(nil)
	suite := suiteFor(t, "quitter")
	suite.Tap.Upstream = stopped.URL
	stopped.Close()
	assert.Contains(t, strings.Join(run(t, suite, "cut")[0].Failures, " "), "no answer from the server")
}

func TestAClientThatNeverRetriesIsSaidTo(t *testing.T) {
	t.Parallel()
	results := run(t, suiteFor(t, "quitter"), "cut")
	assert.Equal(t, []string{"The client never retried after the drop, and exited."}, results[0].Failures)
}

func TestAnInterruptedSuiteStopsWhatItsClientStarted(t *testing.T) {
	lifeline, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer lifeline.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	suite, stopped := suiteFor(t, "launcher", lifeline.Addr().String()), make(chan error)
	go func() {
		_, err := suite.Run(ctx, checklist.BuiltIn(suite.Server), func(checklist.Result) {})
		stopped <- err
	}()

	game, err := lifeline.Accept()
	require.NoError(t, err)
	defer game.Close()
	interrupt()
	require.ErrorIs(t, <-stopped, context.Canceled)
	require.NoError(t, game.SetDeadline(time.Now().Add(time.Minute)))
	_, err = io.ReadAll(game)
	assert.False(t, os.IsTimeout(err), "the game outlived the suite")
}

func TestAMissingProgramIsBadInput(t *testing.T) {
	suite := suiteFor(t, "no-such-client")
	_, err := suite.Run(t.Context(), checklist.BuiltIn(suite.Server), func(checklist.Result) {})
	require.ErrorIs(t, err, reconnect.ErrInvalid)
}
