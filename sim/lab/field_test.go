package lab_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/session"
)

// story makes a report of steps written as "SECONDS STEP SESSION [JSON FIELDS]",
// timed from the drop.
func story(t *testing.T, steps ...string) string {
	t.Helper()
	const dropAt = 1_800_000_000
	events := make([]string, len(steps))
	for i, text := range steps {
		var seconds float64
		var step, id string
		_, err := fmt.Sscan(text, &seconds, &step, &id)
		require.NoError(t, err)
		fields := append([]string{fmt.Sprintf(`"at": %.3f, "step": %q, "session": %q`, dropAt+seconds, step, id)}, strings.SplitN(text, " ", 4)[3:]...)
		events[i] = "{" + strings.Join(fields, ", ") + "}"
	}
	return `{"timeline": [` + strings.Join(events, ", ") + `]}`
}

func TestAFieldReportIsBlamedOnTheMistakeThatItShows(t *testing.T) {
	const (
		dropped = `0 dropped s1 "tick": 1200, "state": {"health": 9}`
		held    = `8 held s1 "reason": "timeout", "tick": 1360, "state": {"health": 9}`
		hurt    = `9 changed s1 "harmful": true, "patch": [{"op": "replace", "path": "/health", "value": 4}]`
	)
	for name, c := range map[string]struct {
		filed string
		bugs  []session.Bug
		yaml  string
	}{
		"a ghost that outlives the default timeout": {
			story(t, dropped, `10.8 accepted s2 "active": ["s1", "s2"]`, `16.8 closed s1 "reason": "timeout"`),
			[]session.Bug{session.KeepOldSession}, "heartbeat_timeout: 16.8s",
		},
		"a ghost whose end was never seen": {
			story(t, dropped, `14 accepted s2 "active": ["s1", "s2"]`),
			[]session.Bug{session.KeepOldSession}, "half_open, for: 14s",
		},
		"a late return that the old session blocks": {
			`{"outcome": "refused", "reason": "already_connected", "gap_ms": 15000}`,
			[]session.Bug{session.RefuseWhileConnected}, "half_open, for: 15s",
		},
		"a late return that the old close kills, under a token two hours old": {
			story(t, `-7200 joined s1 "token": {"value": "a"}`, dropped, `12 accepted s2`,
				`12 closed s1 "reason": "replaced"`, `13 held s2 "reason": "connection_lost"`),
			[]session.Bug{session.CloseByPlayer}, "late_close, for: 12s",
		},
		"a restore that skips a wound": {
			story(t, dropped, held, hurt, `12 accepted s2`, `12 restored s2 "state": {"health": 9}`),
			[]session.Bug{session.RestoreHeldState}, "while_away: vulnerable",
		},
		"a restore that skips a change in a short gap": {
			story(t, dropped, `0 held s1 "reason": "connection_lost", "state": {"health": 9}`,
				`1 changed s1 "patch": [{"op": "replace", "path": "/health", "value": 10}]`,
				`1.5 accepted s2`, `1.5 restored s2 "state": {"health": 9}`),
			[]session.Bug{session.RestoreHeldState}, "cut, for: 1.5s",
		},
		"a client that is slow to notice": {
			story(t, dropped, `15 detected s1`, `16 accepted s2`), nil, "heartbeat_timeout: 15s",
		},
		"a return later than a bot would try": {
			`{"outcome": "refused", "reason": "grace_expired", "gap_ms": 720000}`, nil, "suspend, for: 12m",
		},
		"a young token with little to spare": {
			`{"outcome": "resumed", "gap_ms": 4000, "token_age_ms": 200, "policy": {"token_lifetime_ms": 5000}}`, nil, "cut, for: 4s",
		},
		"another client turned away as kicked": {
			`{"outcome": "no_drop", "timeline": [{"at": 1800000000, "step": "refused", "session": "s2", "reason": "kicked"}]}`, nil, "stale_token",
		},
		"a resume after the default grace period": {`{"outcome": "resumed", "gap_ms": 45000}`, nil, "grace: 1m"},
		"a refusal within the default grace period": {
			`{"outcome": "refused", "reason": "grace_expired", "gap_ms": 12000}`, nil, "grace: 6s",
		},
	} {
		t.Run(name, func(t *testing.T) {
			found := reproduce(t, c.filed)
			require.True(t, found.Reproduced, found.Verdict)
			assert.ElementsMatch(t, c.bugs, found.Bugs)
			assert.Contains(t, found.YAML, c.yaml)
			assert.NotContains(t, found.Verdict, "The findings are the same")
		})
	}
}

func TestTheVerdictSaysWhereAReplayFallsShort(t *testing.T) {
	for filed, says := range map[string]string{
		story(t, `0 joined s1`): "Nothing to reproduce",
		story(t, `0 dropped s1`, `15 detected s1`, `16 accepted s2`, `40 closed s1 "reason": "timeout"`): "comes nearest when it keeps the old session",
		`{"outcome": "started_over", "gap_ms": 50000, "policy": {"grace_ms": 30000}}`:                    "The replay ends as refused (grace_expired), but the report as started_over.",
	} {
		assert.Contains(t, reproduce(t, filed).Verdict, says)
	}
}
