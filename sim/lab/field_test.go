package lab_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/scenario"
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
		"a token that expired sooner than the policy states": {
			strings.Replace(story(t,
				`-590 joined s1 "token": {"value": "a", "issued_at": 1799999410, "expires_at": 1800000010}`, dropped, held,
				`21 attempted s2 "token": {"value": "a"}`, `21 refused s2 "reason": "token_expired"`,
			), "{", `{"policy": {"token_lifetime_ms": 3600000}, `, 1), nil, "token_lifetime: 10m",
		},
		"a ghost under a token older than the stated lifetime": {
			strings.Replace(story(t, dropped, `3 accepted s2`, `8 closed s1 "reason": "timeout"`),
				"{", `{"token_age_ms": 7200000, "policy": {"token_lifetime_ms": 300000}, `, 1),
			[]session.Bug{session.KeepOldSession}, "token_lifetime: 2h1m",
		},
		"a resume with a token a year old": {
			`{"outcome": "resumed", "gap_ms": 4000, "token_age_ms": 31536000000}`, nil, "token_age: 714h",
		},
		"no return in a long grace period": {
			`{"outcome": "never_returned", "policy": {"grace_ms": 2700000}, "timeline": [
				{"at": 1800000000, "step": "held", "session": "s1", "reason": "connection_lost"},
				{"at": 1800002700, "step": "released", "session": "s1", "reason": "grace_expired"}]}`, nil, "for: 47m",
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

func TestEachKindOfFieldReportNamesItsMistake(t *testing.T) {
	const joined, dropped, held = `-60 joined s1 "slot": "red"`, `0 dropped s1`, `0.2 held s1 "reason": "connection_lost"`
	const before, back = `-1 playing s1 "by": "server", "seq": 2, "count": 2`, `3 accepted s2 "slot": "red"`
	for bug, steps := range map[session.Bug][]string{
		session.MissHeldSlot: {
			held + `, "node": "n1"`, `3 refused s2 "reason": "no seat", "node": "n2"`,
			`30.2 released s1 "node": "n1", "reason": "grace_expired"`,
		},
		session.NextFreeSeat: {held, `3 accepted s2 "slot": "blue"`},
		session.NoGraceTimer: {held + `, "grace_ms": 20000`, `300 released s1 "reason": "match_ended"`},
		session.OversizedRestore: {
			`-59 synced s1`, held, back, `18 held s2 "reason": "timeout"`, `20 accepted s3`, `35 held s3 "reason": "timeout"`,
		},
		session.LoseEarlyInputs: {before, held, back, `5 playing s2 "by": "server", "seq": 5, "count": 4`},
		session.RepeatLastInput: {before, held, back, `5 playing s2 "by": "server", "seq": 5, "count": 6`},
		session.HoldOnOldClose:  {`3 closed s1 "reason": "replaced"`, back, `8 held s1 "reason": "connection_lost"`},
		session.DeafAfterResume: {held, back, `3.1 synced s2`, `9 stalled s2 "by": "client"`},
	} {
		found := reproduce(t, story(t, append([]string{joined, dropped}, steps...)...))
		assert.True(t, found.Reproduced, "%s: %s", bug, found.Verdict)
		assert.Equal(t, []session.Bug{bug}, found.Bugs)
	}
}

func TestNoMistakeIsNamedThatTheReportRulesOut(t *testing.T) {
	const dropped, held = `0 dropped s1`, `0 held s1 "reason": "connection_lost", "grace_ms": 30000`
	for name, steps := range map[string][]string{
		"a timer left running, with no resume": {dropped, held, `5 released s1 "reason": "grace_expired"`},
		"no timer, where one fired":            {dropped, held, `90 released s1 "reason": "grace_expired"`},
		"the model's assertion, for another":   {dropped, held, `2 accepted s2`, `3 failed s2 "what": "gold is never negative"`},
		"lost inputs, for the server's messages": {
			`-1 playing s1 "by": "client", "seq": 2, "count": 2`, dropped, held, `2 accepted s2`,
			`3 playing s2 "by": "client", "seq": 5, "count": 4`,
		},
		"one repeated input, for three": {
			`-1 playing s1 "by": "server", "seq": 4, "count": 4`, dropped, held, `2 accepted s2`,
			`3 playing s2 "by": "server", "seq": 5, "count": 8`,
		},
	} {
		found := reproduce(t, story(t, steps...))
		assert.False(t, found.Reproduced, "%s: %s", name, found.Verdict)
		assert.Empty(t, found.Bugs, "%s: %s", name, found.Verdict)
	}
}

func TestEachGuessIsMarkedAndNothingElse(t *testing.T) {
	found := reproduce(t, `{"outcome": "resumed", "gap_ms": 4000, "policy": {"grace_ms": 20000, "heartbeat_timeout_ms": 5000}}`)
	assert.Contains(t, found.YAML, "while_away: shielded} # guessed: token_lifetime, token_renew, while_away\n")
	assert.Contains(t, found.YAML, "fault: cut, for: 4s} # guessed: fault\n")

	found = reproduce(t, story(t,
		`0 dropped s1 "fault": "cut"`, `0 held s1 "reason": "connection_lost"`, `20 released s1 "reason": "grace_expired"`))
	assert.Contains(t, found.Guessed, lab.Guess{Step: 1, Field: "for", Value: "11 min"})
	assert.NotRegexp(t, "guessed: .*(grace|fault)", found.YAML)
}

func TestTheCorrectServerExplainsNoBrokenPromise(t *testing.T) {
	found := reproduce(t, `{"outcome": "refused", "reason": "token_expired", "gap_ms": 21000, "token_age_ms": 110000,
		"policy": {"grace_ms": 30000, "token_lifetime_ms": 120000}}`)
	assert.Contains(t, found.Verdict, "breaks the promise admitted")
	assert.NotContains(t, found.Verdict, "correct server")

	saved, err := scenario.Parse([]byte(found.YAML))
	require.NoError(t, err)
	for lifetime, passes := range map[reconnect.Millis]bool{120_000: false, 300_000: true} {
		saved.Policy.TokenLifetime = lifetime
		result, err := scenario.Run(t.Context(), saved)
		require.NoError(t, err)
		assert.Equal(t, passes, result.Passed(), lifetime)
	}
}
