package scenario_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/scenario"
	"github.com/rejoin-console/rejoin/sim/session"
)

const everyField = `name: The reply to a resume is lost
description: "It says: hello"
seed: 7
policy: {grace: 30s, token_lifetime: 5m, token_renew: 1m30s, heartbeat_timeout: 2.5s, while_away: vulnerable}
bugs: [burn_token_early]
players: [ana, ben]
match_length: 1h
token_age: 9m45s
steps:
  - {at: 5s, player: ana, fault: lose_reply, for: 2s}
  - {at: 0s, fault: lag, delay: 200ms, jitter: 50ms}
expect:
  ana: {outcome: refused, reason: token_used, findings: [token_burned]}
  ben:
`

func TestEveryFieldIsReadAndWritten(t *testing.T) {
	s, err := scenario.Parse([]byte(everyField))
	require.NoError(t, err)
	assert.Equal(t, scenario.Scenario{
		Name: "The reply to a resume is lost", Description: "It says: hello", Seed: 7,
		Policy: reconnect.Terms{Grace: 30_000, TokenLifetime: 300_000, TokenRenew: 90_000, HeartbeatTimeout: 2500, WhileAway: reconnect.Vulnerable},
		Bugs:   []session.Bug{session.BurnTokenEarly}, Players: []string{"ana", "ben"}, MatchLength: time.Hour,
		TokenAge: 585 * time.Second,
		Steps: []scenario.Step{
			{At: 5 * time.Second, Player: "ana", Fault: fault.Fault{Kind: fault.LoseReply, For: 2 * time.Second}},
			{Fault: fault.Fault{Kind: fault.Lag, Delay: 200 * time.Millisecond, Jitter: 50 * time.Millisecond}},
		},
		Expect: map[string]scenario.Expectation{
			"ana": {Outcome: reconnect.OutcomeRefused, Reason: reconnect.TokenUsed, Findings: []reconnect.FindingName{reconnect.FoundTokenBurned}},
			"ben": {},
		},
	}, s)
	assert.Equal(t, everyField, string(s.YAML()))
}

func TestAnyNameSurvivesWriting(t *testing.T) {
	for _, name := range []string{"null", "No", "1e3", "a, b", "a: b", "#1", "[x]", "*a", " ana ", `"\`, "o'neil", "Zoë 🎮", "a\u2028b", "<<", "a - b", "a ... b"} {
		s := scenario.Scenario{
			Name: name + "\n\x1b", Players: []string{name}, Expect: map[string]scenario.Expectation{name: {Outcome: reconnect.OutcomeResumed}},
			Steps: []scenario.Step{{Player: name, Fault: fault.Fault{Kind: fault.Cut}}},
		}
		read, err := scenario.Parse(s.YAML())
		require.NoError(t, err, name)
		assert.Equal(t, s, read)
	}
}

func TestDocumentMarksAreNoSecondScenario(t *testing.T) {
	for _, source := range []string{"%YAML 1.2\n---\n" + everyField + "...\n", "---\n" + everyField + "---\n"} {
		_, err := scenario.Parse([]byte(source))
		assert.NoError(t, err, source)
	}
}

func TestAMistakeIsShownWithItsLine(t *testing.T) {
	for _, c := range []struct{ right, wrong, want string }{
		{"seed:", "sead:", `line 3: there is no field "sead"; choose from bugs, description, expect,`},
		{"seed: 7", "seed: -1", `line 3: a seed is a whole number`},
		{"grace:", "grace_ms:", `line 4: there is no field "grace_ms"; choose from grace, heartbeat_timeout,`},
		{"grace: 30s", "grace: 30", `line 4: "30" is not a duration`},
		{"grace: 30s", "grace: 0s", `line 4: "grace" cannot be zero`},
		{"grace: 30s", "grace: 1ms", `line 4: grace is from 100ms to 720h, not 1ms`},
		{"for: 2s", "for: 0s", `line 10: "for" cannot be zero`},
		{"for: 2s", "gap: 2s", `line 10: there is no field "gap"; choose from at, delay, direction, fault, for,`},
		{"200ms, jitter: 50ms", "0s", `line 11: "delay" cannot be zero`},
		{"1h", "0", `line 7: "match_length" cannot be zero`},
		{"9m45s", "721h", `line 8: a token is at most 720h old`},
		{"[burn_token_early]", "[burn_token]", `line 5: there is no bug "burn_token"; choose from `},
		{"[burn_token_early]", "burn_token_early", `line 5: expected a list`},
		{"[ana, ben]", "[ana, ben, ana]", `line 6: the player "ana" is listed twice`},
		{"[ana, ben]", "&all [ana, ben]", `line 6: a scenario takes no YAML anchors`},
		{"1h", "7h", `line 7: a match lasts at most 6h`},
		{"lose_reply", "loose_reply", `line 10: there is no fault "loose_reply"; choose from cut,`},
		{"player: ana", "player: anna", `line 10: there is no player "anna"; choose from ana, ben`},
		{"at: 5s", "at: 2h", `line 10: a step at 2h falls outside the match`},
		{"fault: lag, ", "", `line 11: a step needs a fault`},
		{"fault: lag", "fault: cut", `line 11: only lag takes a delay`},
		{"refused", "rejected", `line 13: there is no outcome "rejected"; choose from resumed, refused,`},
		{"token_burned", "token_burnt", `line 13: there is no finding "token_burnt"; choose from `},
		{"  ben:", "  bem:", `line 14: there is no player "bem"; choose from ana, ben`},
		{"seed: 7", "seed: 7\nseed: 8", `line 4: mapping key "seed" already defined`},
		{everyField, "name: empty", `line 1: a scenario needs from 1 to 1000 steps`},
		{"[ana, ben]", strings.Repeat("[", 20_000), `line 6: this is nested deeper`},
		{"- {at: 5s", strings.Repeat("- ", 100) + "{at: 5s", `line 10: this is nested deeper`},
		{"seed", strings.Repeat("s", 65), `line 3: a name is at most 64 bytes`},
		{everyField, "# nothing", `a scenario needs from 1 to 1000 steps`},
		{everyField, everyField + "---\n" + everyField, `a file holds one scenario, not 2`},
	} {
		_, err := scenario.Parse([]byte(strings.Replace(everyField, c.right, c.wrong, 1)))
		require.ErrorIs(t, err, reconnect.ErrInvalid, c.wrong)
		assert.ErrorContains(t, err, c.want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(everyField))
	f.Fuzz(func(t *testing.T, source []byte) {
		s, err := scenario.Parse(source)
		if err != nil {
			return
		}
		again, err := scenario.Parse(s.YAML())
		require.NoError(t, err)
		assert.Equal(t, s.YAML(), again.YAML())
	})
}
