package checklist_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/process"
)

func shell(origin, line string) checklist.Program {
	return checklist.Program{Command: process.Command{Line: line}, Origin: origin}
}

func TestAProgramThatEndsEarlyPassesNothing(t *testing.T) {
	for _, end := range []string{"server", "client"} {
		suite := gameSuite("ws")
		suite.Parallel = 1
		*map[string]*checklist.Program{"server": &suite.Server, "client": &suite.Client}[end] =
			shell("rejoin.yaml:4", "echo missing assets; exit 3")
		results := runBuiltIn(t, suite, "cut", "half_open")
		assert.Regexp(t, "^The "+end+" .*exit status 3 .rejoin.yaml:4: .*It last printed: missing assets", results[0].Failures[0].Text)
		assert.Equal(t, "Not run, because the game did not start.", results[1].Failures[0].Text)
	}
}

func TestAMissingProgramIsBadInput(t *testing.T) {
	for _, command := range []process.Command{{Line: "no-such-client"}, {Args: []string{"no-such-client"}}} {
		suite := gameSuite("ws")
		suite.Client = checklist.Program{Command: command, Origin: "rejoin.yaml:4"}
		checks, _, _ := checklist.BuiltIn(suite.Game(), "cut")
		_, err := suite.Run(t.Context(), checks, nil, nil)
		require.ErrorIs(t, err, reconnect.ErrInvalid)
		assert.Regexp(t, "^rejoin.yaml:4: cannot start `no-such-client`.*not found", err)
	}
}

func TestAServerThatIsDownIsNamedAsTheCause(t *testing.T) {
	t.Parallel()
	stopped, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	stopped.Close()
	suite := gameSuite("ws")
	suite.Server, suite.Tap.Upstream, suite.Patience = checklist.Program{}, "ws://"+stopped.Addr().String(), 5*time.Second
	assert.Regexp(t, "never joined.*refused", runBuiltIn(t, suite, "cut")[0].Failures[0].Text)
}

func TestAnInterruptedSuiteStopsItsServerThoughTheClientIsFrozen(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	suite, ports, stopped := gameSuite("tcp"), make(chan string, 1), make(chan error)
	suite.Server = shell("server", "echo port $PORT; "+gameProgram+" server -over tcp -timeout 1h")
	suite.Show = func(_, _, line string) {
		if port, ok := strings.CutPrefix(line, "port "); ok {
			ports <- port
		}
	}
	checks, _, _ := checklist.BuiltIn(suite.Game(), "suspend")
	go func() {
		_, err := suite.Run(ctx, checks, nil, nil)
		stopped <- err
	}()
	frozen := func() bool { return strings.Contains(fmt.Sprint(suite.Progress()), "suspend: keeping the fault up") }
	require.Eventually(t, frozen, time.Minute, 50*time.Millisecond)
	interrupt()
	require.ErrorIs(t, <-stopped, context.Canceled)
	_, err := net.Dial("tcp", "127.0.0.1:"+<-ports)
	assert.Error(t, err)
}

//nolint:thelper // the functions given to start are subtests, not helpers
func TestWhatWasNotTestedIsUnproven(t *testing.T) {
	start, wait := together(t)
	defer wait()
	checkOf := func(f fault.Fault) checklist.Check {
		return checklist.Check{Parts: []checklist.Part{{Steps: []checklist.Step{{Fault: f}}}}}
	}
	cut := checkOf(fault.Fault{Kind: fault.Cut, For: time.Second})
	requireUnproven := func(t *testing.T, result checklist.Result, doubt string) {
		t.Helper()
		require.Equal(t, checklist.Unproven, result.Verdict(), story(result))
		assert.Contains(t, result.Doubts[0], doubt)
	}

	start("no drop", func(t *testing.T) {
		brief := checkOf(fault.Fault{Kind: fault.Blackhole, For: 200 * time.Millisecond})
		requireUnproven(t, run(t, gameSuite("ws"), brief)[0], "No drop happened")
	})
	start("a malformed line", func(t *testing.T) {
		suite := gameSuite("ws")
		suite.Client = shell("client", `echo hello; echo 'REJOIN failed {what: oops, token: "s3cret"}'; `+gameProgram+" client")
		result := run(t, suite, cut)[0]
		requireUnproven(t, result, "Line 2 of the client's output was not counted: REJOIN failed: not valid JSON")
		assert.NotContains(t, fmt.Sprint(result), "s3cret")
	})
	start("a fault that was left out", func(t *testing.T) {
		partial := cut
		partial.Omitted = []fault.Kind{fault.Kick}
		requireUnproven(t, run(t, gameSuite("ws"), partial)[0], "[kick] cannot be performed")
	})
}
