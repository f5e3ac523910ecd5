package cli_test

import (
	"bufio"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// serveUntilKilled starts a console in a process of its own.
func serveUntilKilled(t *testing.T, data string) (owner consoletest.Client, kill func()) {
	t.Helper()
	serve := exec.CommandContext(t.Context(), "rejoin", "serve", "--data", data, "--listen", "127.0.0.1:0", "--bots", "0")
	stdout, err := serve.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, serve.Start())
	for lines := bufio.NewScanner(stdout); owner.Key == "" && lines.Scan(); {
		owner.Base, owner.Key, _ = strings.Cut(strings.TrimSpace(lines.Text()), "/#key=")
	}
	require.NotEmpty(t, owner.Key, "no sign-in link")
	owner.TB = t
	return owner, func() {
		require.NoError(t, serve.Process.Kill())
		require.Error(t, serve.Wait())
	}
}

func TestAcknowledgedEventsSurviveAKill(t *testing.T) {
	t.Parallel()
	const players = 9 // ten would be a mass drop
	data := t.TempDir()
	// Each step is the last thing that its console hears.
	for _, step := range []string{
		`"at": "2027-01-02T08:00:00Z", "step": "joined", "session": "s1", "token": {"value": "a-secret-token"}`,
		`"at": "2027-01-02T10:00:00Z", "step": "held", "session": "s1", "reason": "connection_lost"`,
		`"at": "2027-01-02T10:00:04Z", "step": "accepted", "session": "s2"`,
	} {
		var batch string
		for i := range players {
			batch += fmt.Sprintf(`{"player": "p%d", "match": "m%d", %s}`+"\n", i, i, step)
		}
		owner, kill := serveUntilKilled(t, data)
		consoletest.Call[any](owner, "POST /sources/eu/events", batch)
		kill()
	}

	owner, kill := serveUntilKilled(t, data)
	defer kill()
	reports := consoletest.Call[consoletest.List[reconnect.Report]](owner, "GET /reports?q=source:eu", nil)
	require.Equal(t, players, reports.Total)
	for _, report := range reports.Items {
		assert.Equal(t, reconnect.OutcomeResumed, report.Outcome)
		assert.Empty(t, report.Findings)
		assert.Equal(t, []reconnect.Millis{4000, 7_200_000}, []reconnect.Millis{*report.Gap, *report.TokenAge})
	}
	assert.Equal(t, players, consoletest.Call[consoletest.List[reconnect.Player]](owner, "GET /sources/eu/players?status=connected", nil).Total)
}
