package diagnose_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/diagnose"
)

type story struct {
	name, script, want string
	evidence           string // part of the gravest finding's
}

func check(t *testing.T, stories []story) {
	t.Helper()
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			r := diagnose.Diagnose(report(t, s.script))
			require.Equal(t, s.want, verdict(r))
			if s.evidence != "" {
				assert.Contains(t, asJSON(t, r.Findings[0].Evidence), s.evidence)
			}
			stable(t, r)
		})
	}
}

func TestOutcomes(t *testing.T) {
	check(t, []story{
		{"clean", cut + resume, "resumed:", ""},
		{"a sender with no synced", cut + "62 accepted s2", "resumed:", ""},
		{"a client alone", "60 dropped -; 61 detected -; 62 attempted -; 63 synced -", "resumed:", ""},
		{"one ID for both sessions", halfOpen + "62 attempted s1; 62 accepted s1 active=s1; 62 closed s1 replaced; 63 synced s1", "resumed:", ""},
		{"no handshake reported", cut + "62 synced s2", "resumed:", ""},
		{"no handshake and no IDs", "60 dropped -; 61 held -; 63 synced -", "resumed:", ""},
		{"the reply reported after the state", cut + "62 restored s2; 62 accepted s2; 63 synced s2", "resumed:", ""},
		{"a silence that healed", joined + "60 dropped s1; 63 synced s1", "unknown:", ""},
		{"cut again before synced", cut + "62 accepted s2; 62.5 dropped s2", "unknown:", ""},
		{"cut again and gone", cut + "62 accepted s2; 62.5 dropped s2; 62.5 held s2; 92.5 released s2 grace_expired", "never_returned grace_expired:", ""},
		{"unanswered", cut + "62 attempted s2", "unknown:", ""},
		{"still away", cut, "unknown:", ""},
		{"gone", cut + "90 released - grace_expired", "never_returned grace_expired:", ""},
		{"the match ended", cut + "70 released s1 match_ended", "ended match_ended:", ""},
		{"a join after a refusal", cut + "62 refused s2 no_seat; 63 joined s3", "refused no_seat: refused_while_held", ""},
		{"a forger during the gap", cut + "61 attempted x token=z; 61 refused x bad_signature;" + resume, "resumed: token_rejected", ""},
		{"kicked", joined + "60 closed s1 kicked; 60 released s1 kicked; 61 joined s2", "ended kicked: removed_by_logic", ""},
		{"crashed", joined + "60 closed s1 server_error; 65 refused s2 server_restarted", "refused server_restarted: server_failure", ""},
	})
}

func TestSessionFindings(t *testing.T) {
	const slowResume = halfOpen + "61 attempted s2;"
	check(t, []story{
		{"old session ends at the limit", halfOpen + resume + "62.25 closed s1 replaced", "resumed:", ""},
		{"old session ends past it", halfOpen + resume + "62.251 closed s1 timeout", "resumed: duplicate_session", `"overlap_ms":251,"sessions":["s1","s2"],"tokens":[{"fingerprint":"a"`},
		{"both listed", "62 accepted s2 active=s1,s2", "resumed: duplicate_session", `{"sessions":["s1","s2"]`},
		{"joins and closes alone", "0 joined s1; 62 joined s2; 90 closed s1 timeout", "started_over: duplicate_session no_recovery", `"overlap_ms":28000`},
		{"listed under other names", joined + "62 accepted s2 active=y,x", "resumed: duplicate_session", `{"sessions":["x","y"]`},
		{"listed, with no IDs", "0 joined -; 62 accepted - active=s1,s2", "resumed: duplicate_session", `{"sessions":["s1","s2"]`},
		{"listed after its close", joined + "10 closed s1 replaced; 10 accepted s2 active=s2; 20 accepted s3 active=s1,s3", "resumed: duplicate_session", `{"sessions":["s1","s3"]`},
		{"the ghost leaves", "0 joined s1; 62 joined s2; 90 closed s1 left", "started_over: duplicate_session no_recovery", ""},
		{"a close that was never sent", "0 joined s1; 62 joined s2", "started_over:", ""},
		{"a close and then a join", "0 joined s1; 60 closed s1 timeout; 62 joined s2", "started_over:", ""},
		{"a client's late close", halfOpen + resume + "70 closed s1 by=client", "resumed:", ""},

		{"refused while connected", slowResume + "61 refused s2 already_connected; 68 held s1 timeout; 69 attempted s3; 69 accepted s3", "resumed: rejoin_blocked", `"waited_ms":8000`},
		{"waits at the limit", slowResume + "63 closed s1 replaced; 63 accepted s2", "resumed:", ""},
		{"waits past it", slowResume + "63 closed s1 replaced; 63.001 accepted s2", "resumed: rejoin_blocked", `"waited_ms":2001`},
		{"slow for another reason", cut + "61 attempted s2; 66 accepted s2", "resumed:", ""},

		{"new session ends at the limit", halfOpen + resume + "62 closed s1 replaced; 65 held s2 connection_lost; 65 detected s2", "resumed: live_session_killed", ""},
		{"new session ends past it", halfOpen + resume + "62 closed s1 replaced; 65.001 held s2 connection_lost", "resumed:", ""},
		{"new session drops", halfOpen + resume + "62 closed s1 replaced; 63 dropped s2; 63 held s2 connection_lost", "resumed:", ""},
		{"its drop is reported last", halfOpen + resume + "62 closed s1 replaced; 63 held s2 connection_lost; 63 dropped s2", "resumed:", ""},
		{"new session ends with a takeover", joined + "62 closed s1 replaced;" + resume + "62.2 held s2 connection_lost", "resumed: live_session_killed", ""},
		{"new session may have dropped after one", joined + "62 closed s1 replaced;" + resume + "63 held s2 connection_lost", "resumed:", ""},
		{"new session times out", halfOpen + "62 closed s1 replaced;" + resume + "64 held s2 timeout", "resumed:", ""},
		{"flapping, from a sender with no dropped", joined + "61 held s1;" + resume + "63 held s2", "resumed:", ""},
		{"two tabs close", "0 joined s1; 62 closed s1; 62 joined s2; 63 closed s2", "started_over:", ""},
		{"new session leaves", halfOpen + resume + "62 closed s1 replaced; 63 closed s2 left", "resumed:", ""},

		{"new while held", cut + "62 joined s2", "started_over: no_recovery", ""},
		{"new at the deadline", cut + "90 joined s2", "started_over: no_recovery", ""},
		{"new past it", cut + "90.001 joined s2", "started_over: grace_expired", `"over_ms":1`},
		{"new beside a ghost", halfOpen + "62 attempted s2; 62 joined s2; 107 closed s1 timeout", "started_over: duplicate_session no_recovery", ""},
		{"new on a second device", joined + "62 closed s1 replaced; 62 released s1 replaced; 62 attempted s2; 62 joined s2", "started_over: no_recovery", ""},
		{"new, and the old slot runs out", cut + "62 joined s2; 90 released - grace_expired", "started_over: no_recovery", ""},
	})
}

func TestSlotAndTokenFindings(t *testing.T) {
	const lostReply = cut + "62 attempted s2 token=a; 62 accepted s2 token=b; 62 dropped s2; 62 held s2 connection_lost;"
	check(t, []story{
		{"released at the limit", cut + "89.75 released s1 grace_expired", "never_returned grace_expired:", ""},
		{"released before it", cut + "89.749 released s1 grace_expired", "never_returned grace_expired: slot_released_early", `"early_ms":251`},
		{"released on leaving", cut + "70 released s1 left", "never_returned left:", ""},
		{"released by the first timer", lostReply + "90 released s1 grace_expired", "never_returned grace_expired: slot_released_early", `"early_ms":2000`},
		{"released under a session", cut + resume + "90 released - grace_expired", "resumed: slot_released_early", ""},
		{"released under a session, with no held", halfOpen + resume + "90 released - grace_expired", "resumed: slot_released_early", ""},
		{"closed by the timer", cut + resume + "90 closed s2 grace_expired; 90 released s2 grace_expired; 91 refused s3 grace_expired", "refused grace_expired: slot_released_early", ""},
		{"refused too soon", cut + "70 refused s2 grace_expired", "refused grace_expired: refused_while_held", `"early_ms":20000`},
		{"a sender with no held", joined + "90 released s1 grace_expired", "never_returned grace_expired:", ""},

		{"back too late", cut + "90 released s1 grace_expired; 94 attempted s2; 94 refused s2 grace_expired", "refused grace_expired: grace_expired", `"over_ms":4000`},
		{"too late, in other words", cut + "90 released s1 grace_expired; 94 refused s2 no_such_room", "refused no_such_room: grace_expired", `"over_ms":4000`},
		{"token expired", "0 joined s1 token=a expires=61; 60 held s1; 64 attempted s2 token=a; 64 refused s2 token_expired", "refused token_expired: token_too_short", `"over_ms":3000`},
		{"token and slot expired", cut + "90 released s1 grace_expired; 400 refused s2 token_expired", "refused token_expired: grace_expired", ""},

		{"lost reply", lostReply + "63 attempted s3 token=a; 63 accepted s3; 63 synced s3", "resumed:", ""},
		{"burned", lostReply + "63 attempted s3 token=a; 63 refused s3 token_used", "refused token_used: token_burned", `"fingerprint":"a"`},
		{"renewed into a dead link", halfOpen + "61 token_issued s1 token=b; 63 attempted s2 token=a; 63 refused s2 token_used", "refused token_used: token_burned", ""},
		{"spent", cut + resume + "70 attempted s3 token=a; 70 refused s3 token_used", "resumed: token_rejected", ""},
		{"spent just before the drop", halfOpen + "59.9 token_issued s1 token=b; 61 token_issued s1 token=c; 62 attempted x token=a; 62 refused x token_used; 63 accepted s2", "resumed: token_rejected", ""},
		{"spent, with no drop", joined + "60 token_issued s1 token=b; 70 attempted x token=a; 70 refused x token_used", "no_drop token_used: token_rejected", ""},
		{"spent and expired", joined + "60 token_issued s1 token=b; 301 attempted x token=a; 301 refused x token_expired", "no_drop token_expired: token_rejected", ""},
		{"forged", joined + "70 attempted x token=z; 70 refused x bad_signature", "no_drop bad_signature: token_rejected", ""},
		{"the player's own, rejected", cut + "62 attempted s2 token=a; 62 refused s2 bad_signature", "refused bad_signature: refused_while_held", ""},
	})
}

func TestDetectionFindings(t *testing.T) {
	check(t, []story{
		{"noticed at the limit", "60 dropped s1; 70 detected s1; 75 held s1 timeout", "unknown:", ""},
		{"noticed past it", "60 dropped s1; 70.001 detected s1; 75 held s1 timeout", "unknown: late_detection", `"delay_ms":10001`},
		{"nobody says when", "60 dropped s1; 80 attempted s2; 80 closed s1 replaced; 80 accepted s2", "resumed:", ""},
		{"timeout at the limit", "60 dropped s1; 65 held s1 timeout", "unknown:", ""},
		{"timeout before it", "60 dropped s1; 64.999 held s1 timeout", "unknown: timeout_too_short", `"silence_ms":4999`},
		{"timeout with no drop time", "65 held s1 timeout", "unknown:", ""},
	})
}

func TestStateFindings(t *testing.T) {
	const (
		away    = `60 dropped s1 tick=10 state={"score":3}; 60 held s1 tick=10 state={"score":3};`
		scored  = away + "61 changed - score=4;"
		restore = "62 accepted s2; 62 restored s2 "
	)
	check(t, []story{
		{"right", scored + restore + `state={"score":4}`, "resumed:", ""},
		{"stale", scored + restore + `state={"score":3}`, "resumed: stale_restore", `"paths":["/score"]`},
		{"stale by the live state", away + restore + `state={"score":3} live={"score":5}`, "resumed: stale_restore", ""},
		{"held a tick behind", `60 dropped s1 tick=10; 60 held s1 tick=9;` + restore, "resumed: stale_restore", ""},
		{"held an older save", `60 dropped s1 tick=10 state={"score":3}; 60 held s1 tick=9 state={"score":2};` + restore + `state={"score":2} live={"score":2}`, "resumed: stale_restore", `"paths":["/score"]`},
		{"stale, with no handshake reported", scored + `62 restored s2 state={"score":3}`, "resumed: stale_restore", ""},
		{"a restore alone", `62 restored - state={"score":3} live={"score":4}`, "resumed: state_mismatch", ""},
		{"a drop and a restore alone", `60 dropped - state={"score":3}; 62 restored - state={"score":4}`, "resumed: state_changed", ""},
		{"wrong", scored + restore + `state={"score":5}`, "resumed: state_mismatch", `"paths":["/score"]`},
		{"the live state wins", scored + restore + `state={"score":5} live={"score":5}`, "resumed:", ""},
		{"nothing expected", away + restore + `state={"score":4}`, "resumed: state_changed", `"paths":["/score"]`},
		{"unchanged", away + restore + `state={"score":3}`, "resumed:", ""},
		{"a change with no patch", away + "61 changed -;" + restore + `state={"score":4}`, "resumed: state_changed", ""},
		{"a patch that does not apply", "60 held s1 state={}; 61 changed - score=4;" + restore + `state={"score":5}`, "resumed:", ""},
		{"numbers and order", restore + `state={"a":1.0,"b":[1e2,-0,0.50]} live={"b":[100,0,0.5],"a":1}`, "resumed:", ""},
		{"large integers", restore + `state={"id":9007199254740993} live={"id":9007199254740992}`, "resumed: state_mismatch", `["/id"]`},
		{"a large integer patched", away + "61 changed - score=9007199254740993;" + restore + `state={"score":9007199254740993}`, "resumed:", ""},
		{"lists and odd names", restore + `state={"a/b":1,"bag":[1,2]} live={"bag":[1]}`, "resumed: state_mismatch", `["/a~1b","/bag"]`},
		{"a list that lost its tail", restore + `state={"bag":[1]} live={"bag":[1,2,3]}`, "resumed: state_mismatch", `["/bag"]`},
		{"harmed", away + "61 changed - score=0 harmful;" + restore, "resumed: harmed_while_away", ""},
		{"harmed in play", "59 changed - harmful;" + away + restore + "; 63 changed - harmful", "resumed:", ""},
	})
}

func TestCompleteChangesAndIgnoredPaths(t *testing.T) {
	r := report(t, `60 held s1 state={"at":{"x":1},"score":3}; 62 accepted s2; 62 restored s2 state={"at":{"x":2},"score":3}`)
	assert.Equal(t, "resumed:", verdict(diagnose.Diagnose(r)))
	r.ChangesComplete = true
	assert.Equal(t, "resumed: state_mismatch", verdict(diagnose.Diagnose(r)))
	r.IgnorePaths = []string{"/a"}
	assert.Equal(t, "resumed: state_mismatch", verdict(diagnose.Diagnose(r)))
	r.IgnorePaths = []string{"/at"}
	assert.Equal(t, "resumed:", verdict(diagnose.Diagnose(r)))
}

func TestAGapInsideTheGracePeriodIsNotSaidToMissIt(t *testing.T) {
	r := diagnose.Diagnose(report(t, "60 dropped -; 65 refused - grace_expired"))
	require.Equal(t, "refused grace_expired: unexplained", verdict(r))
	assert.Equal(t, "The player came back in time, after 5 s, and was refused (grace expired). The evidence does not show why.", r.Findings[0].Summary)
}

func TestWithNoPolicyAnEarlyReleaseCannotBeTold(t *testing.T) {
	r := report(t, cut+"61 released s1 grace_expired")
	r.Policy.Grace = 0
	assert.Equal(t, "never_returned grace_expired:", verdict(diagnose.Diagnose(r)))
}
