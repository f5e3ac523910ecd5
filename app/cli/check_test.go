package cli_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/results"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/live"
	"github.com/rejoin-console/rejoin/sim/session"
)

// scorecard is, for each check, "" if it passed and otherwise its first bug.
type scorecard map[string]reconnect.FindingName

// TestCheck mostly waits, so its parts all run at once, whatever -parallel says.
//
//nolint:thelper // the parts are subtests, not helpers
func TestCheck(t *testing.T) {
	t.Parallel()
	var parts sync.WaitGroup
	defer parts.Wait()
	part := func(name string, test func(*testing.T)) { parts.Go(func() { t.Run(name, test) }) }

	for _, version := range []string{"0.17", "0.18"} {
		part("Colyseus "+version, func(t *testing.T) {
			upstream := startPeer(t, nil, filepath.Join(peers, "colyseus/server.js"), version, "15000")
			want := scorecard{"cut": "", "half_open": reconnect.FoundRejoinBlocked, "lose_reply": reconnect.FoundTokenBurned, "past_grace": ""}
			requireScorecard(t, want, "--upstream", upstream, "--protocol", "colyseus", "--grace", "15s",
				"--", "node", filepath.Join(peers, "colyseus/client.js"), version)
		})
	}

	part("Socket.IO", func(t *testing.T) {
		upstream := startPeer(t, nil, filepath.Join(peers, "socketio/server.js"), "15000", "10000")
		want := scorecard{"cut": "", "half_open": reconnect.FoundNoRecovery, "lose_reply": "", "past_grace": ""}
		items := requireScorecard(t, want, "--upstream", upstream, "--protocol", "socketio", "--grace", "15s",
			"--", "node", filepath.Join(peers, "socketio/client.js"))
		assert.True(t, slices.ContainsFunc(items["half_open"].Reports[0].Findings, func(f reconnect.Finding) bool {
			return f.Evidence.Ghost != nil && *f.Evidence.Ghost > 0
		}), "the ghost's duration is in the evidence")
	})

	part("saved case on the example room", func(t *testing.T) {
		item := checkExampleRoom(t)
		assert.True(t, item.Passed, item.Failures)
	})
	part("saved case on the example room with a restore bug", func(t *testing.T) {
		item := checkExampleRoom(t, "--restore-bug")
		assert.Contains(t, strings.Join(item.Failures, " "), reconnect.FoundStaleRestore)
	})

	part("simulated server", func(t *testing.T) {
		want := scorecard{}
		for name := range strings.FieldsSeq("cut half_open blackhole lose_reply cut_during_restore late_close inside_grace past_grace past_token_lifetime") {
			want[name] = ""
		}
		requireScorecard(t, want, againstSimulation(t)...)
	})

	for bug, want := range map[session.Bug]scorecard{
		"keep_old_session":       {"half_open": reconnect.FoundDuplicateSession},
		"refuse_while_connected": {"half_open": reconnect.FoundRejoinBlocked},
		"close_by_player":        {"late_close": reconnect.FoundLiveSessionKilled},
		"keep_grace_timer":       {"cut": reconnect.FoundSlotReleasedEarly},
		"burn_token_early":       {"lose_reply": reconnect.FoundTokenBurned},
		"no_resume":              {"cut": reconnect.FoundNoRecovery},
	} {
		part(string(bug), func(t *testing.T) { requireScorecard(t, want, againstSimulation(t, bug)...) })
	}
}

const peers = "../../build/peers"

// startPeer runs a real game server and gives its URL.
func startPeer(t *testing.T, environment []string, args ...string) string {
	t.Helper()
	consoletest.Peers(t)
	server := exec.CommandContext(t.Context(), "node", append([]string{"--experimental-websocket"}, args...)...)
	server.Env = append(os.Environ(), environment...)
	output, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	url, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(url)
}

// checkExampleRoom runs a case whose verdict needs the server's events as well as
// the tap's, and requires that the two made one report.
func checkExampleRoom(t *testing.T, flags ...string) results.Item {
	t.Helper()
	folder := t.TempDir()
	modules, err := filepath.Abs(filepath.Join(peers, "node_modules"))
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(folder, os.DirFS("../kit")))
	require.NoError(t, os.Symlink(modules, filepath.Join(folder, "node_modules")))
	saved := filepath.Join(folder, "case.yaml")
	require.NoError(t, os.WriteFile(saved, []byte("name: case\nsteps: [{at: 1s, fault: cut, for: 3s}]"), 0o600))

	// The room must know the address before the check listens on it.
	reserved, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer reserved.Close()
	events := reserved.Addr().String()
	upstream := startPeer(t, []string{"PORT=0", "REJOIN_CONSOLE=http://" + events},
		append([]string{filepath.Join(folder, "colyseus-room.mjs")}, flags...)...)
	reserved.Close()

	item := check(t, "--upstream", upstream, "--protocol", "colyseus", "--grace", "15s", "--events-listen", events, saved,
		"--", "node", filepath.Join(peers, "colyseus/client.js"), "0.18")["case"]
	require.Len(t, item.Reports, 1, item.Failures)
	for _, witness := range []reconnect.Witness{reconnect.ByTap, reconnect.ByServer} {
		assert.True(t, slices.ContainsFunc(item.Reports[0].Timeline, func(e reconnect.Event) bool { return e.By == witness }), witness)
	}
	return item
}

// againstSimulation starts a simulated server and gives the arguments that check it.
func againstSimulation(t *testing.T, bugs ...session.Bug) []string {
	t.Helper()
	policy := reconnect.DefaultPolicy()
	policy.Grace, policy.TokenRenew, policy.TokenLifetime = 15_000, 2_000, 20_000
	joined := make(chan string, 100)
	server := live.New(live.Config{
		Policy: func() reconnect.Policy { return policy },
		Observe: func(events ...reconnect.Event) {
			for _, event := range events {
				if event.Step == reconnect.Joined {
					joined <- event.Match
				}
			}
		},
	})
	go func() {
		for match := range joined {
			assert.NoError(t, server.Plant(match, bugs))
		}
	}()
	listener := httptest.NewServer(server)
	t.Cleanup(func() {
		server.Close()
		listener.Close()
		close(joined)
	})
	return []string{"--upstream", listener.URL, "--protocol", "rejoin", "--grace", "15s", "--token-lifetime", "20s", "--", "rejoin", "bot"}
}

// check runs the command with --json, and gives its items by name.
func check(t *testing.T, args ...string) map[string]results.Item {
	t.Helper()
	command := exec.CommandContext(t.Context(), "rejoin", append([]string{"check", "--json", "--patience", "2m", "--keep", t.TempDir()}, args...)...)
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, _ := command.Output() // the status is compared below
	var printed results.Results
	require.NoError(t, json.Unmarshal(output, &printed), complaints.String())
	assert.Equal(t, min(1, printed.Failed()), command.ProcessState.ExitCode())
	items := map[string]results.Item{}
	for _, item := range printed.Items {
		items[item.Name] = item
	}
	return items
}

func requireScorecard(t *testing.T, want scorecard, args ...string) map[string]results.Item {
	t.Helper()
	flags := []string{"--parallel", "9"}
	for name := range want {
		flags = append(flags, "--only", name)
	}
	items := check(t, append(flags, args...)...)
	require.Len(t, items, len(want))
	for name, item := range items {
		evidence, _ := json.Marshal(item)
		require.NotEmpty(t, item.Reports, "%s", evidence)
		assert.Equal(t, want[name] == "", item.Passed, "%s", evidence)
		assert.Contains(t, strings.Join(item.Failures, " "), string(want[name]), "%s", evidence)
	}
	return items
}
