package diagnose_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Each kind of fault in several forms, and beside it the look-alikes that must raise no alarm.

func TestRefusals(t *testing.T) {
	const ranOut = "90 released - grace_expired;"
	check(t, []story{
		{"in the server's own words", cut + "63 refused s2 no_such_seat;" + ranOut, "refused no_such_seat: refused_while_held", `"early_ms":27000`},
		{"in no words", cut + "63 refused s2", "refused: refused_while_held", ""},
		{"before the server noticed", halfOpen + "63 refused s2 busy; 68 held s1 timeout", "refused busy: refused_while_held", ""},
		{"until it was too late", cut + "65 refused s2 throttled;" + ranOut + "95 refused s3 grace_expired", "refused grace_expired: refused_while_held", ""},
		{"as expired, with a good token", cut + "63 attempted s2 token=a; 63 refused s2 token_expired", "refused token_expired: refused_while_held", ""},
		{"and then let in", cut + "63 refused s2 throttled; 70 accepted s3", "resumed:", ""},
		{"and then in a new slot, which has a drop of its own", cut + "63 refused x no; 64 joined s2; 80 held s2 timeout; 82 accepted s3", "resumed: refused_while_held", ""},
		{"after a leave", joined + "60 closed s1 left; 63 refused s2 no_room", "refused no_room:", ""},
		{"after the host has left", joined + "60 closed s1 host_left; 63 refused s2 no_room", "refused no_room:", ""},
		{"after the match has ended", cut + "70 released - match_ended; 72 refused s2 no_room", "refused no_room:", ""},
		{"after a kick", cut + "62 released - kicked; 63 refused s2 go_away", "refused go_away: removed_by_logic", ""},
		{"as the match ends", cut + "63 refused s2 match_ended", "refused match_ended:", ""},
		{"as it ends, in the game's words", cut + "63 refused s2 GameOver", "refused GameOver:", ""},
		{"after it has ended, in the game's words", cut + "70 released - game_over; 72 refused s2 no_room", "refused no_room:", ""},
		{"for a ban", cut + "63 refused s2 banned", "refused banned: removed_by_logic", ""},
		{"as the host leaves", cut + "63 refused s2 host_left", "refused host_left:", ""},
		{"late, by a server that sweeps slowly", cut + "91 refused s2 gone; 93 released - grace_expired", "refused gone: grace_expired", `"over_ms":1000`},
		{"by a sender that gives no reasons", "60 held s1; 63 refused s2", "refused: unexplained", ""},
		{"with no hold on record", "60 dropped - by=client; 63 refused - gone by=client", "refused gone: unexplained", ""},
		{"with no answer", cut + "63 attempted s2;" + ranOut, "unknown: unexplained", ""},
		{"beside the old session", halfOpen + "63 refused s2 in_world active=s1", "refused in_world: rejoin_blocked", ""},
		{"beside it, for a forged token", joined + "63 refused x bad_signature token=z active=s1", "no_drop bad_signature: token_rejected", ""},
		{"beside a session that plays on", joined + "63 refused x in_world active=s1; 70 playing s1", "no_drop in_world:", ""},
	})
}

func TestARefusalNamesWhatDiffers(t *testing.T) {
	for script, want := range map[string]string{
		"60 held s1 timeout node=a; 63 refused s2 gone node=b":                "node a held it, and node b refused",
		"60 held s1 timeout node=a; 63 refused - gone by=client node=c":       "of grace left.",
		"60 held s1 timeout region=eu; 63 refused s2 gone region=us":          "region went from eu to us",
		"60 held s1 timeout; 63 attempted s2 sent_token=no; 63 refused s2 no": "the attempt had sent_token no",
	} {
		assert.Contains(t, diagnose.Diagnose(report(t, script)).Findings[0].Summary, want)
	}
}

func TestAClientThatWakesReadsWhatHadQueuedUp(t *testing.T) {
	const slept = "0 joined s1; 59 playing - by=client slot=a; 60 suspended - by=client; 70 held s1 timeout; " +
		"75 woke - by=client; 75.002 playing - by=client slot=a;"
	check(t, []story{
		{"and never comes back", slept + "100 released - grace_expired", "never_returned grace_expired:", ""},
		{"and then does", slept + "78 playing - by=client slot=a", "resumed:", ""},
	})
}

func TestSlots(t *testing.T) {
	const seated = "0 joined s1 slot=a; 60 held s1 timeout;"
	const logged = "0 returned s1 slot=a; 60 closed s1 timeout;"
	check(t, []story{
		{"another slot", seated + "62 accepted s2 slot=b", "resumed: wrong_slot", ""},
		{"by the client's word", seated + "59 playing - by=client slot=a; 62 accepted s2 slot=a; 63 playing - by=client slot=b", "resumed: wrong_slot", ""},
		{"each witness has its own names", seated + "59 playing - by=client slot=1; 62 accepted s2 slot=a; 63 playing - by=client slot=1", "resumed:", ""},
		{"moved before the drop", seated + "30 playing s1 slot=b; 62 accepted s2 slot=b", "resumed:", ""},
		{"first named long after the return", seated + "62 accepted s2; 500 playing s2 slot=b", "resumed:", ""},
		{"a new slot, which has a drop of its own", seated + "62 joined s2 slot=b; 80 held s2 timeout; 82 accepted s3 slot=b", "resumed: no_recovery", ""},
		{"a sender that cannot tell", logged + "62 returned s2", "returned:", ""},
		{"it names the same slot", logged + "62 returned s2 slot=a", "resumed:", ""},
		{"it names another", logged + "62 returned s2 slot=b", "started_over: no_recovery", ""},
		{"it names another, too late", logged + "200 returned s2 slot=b", "started_over: grace_expired", ""},
		{"it finds out", logged + "62 returned s2; 62.5 accepted s2", "resumed:", ""},
		{"its old slot runs out", "0 returned s1; 60 held s1 timeout; 62 returned s2; 90 released - grace_expired", "returned:", ""},
		{"a tap's guess against the game's word", seated + "62 accepted s2 by=tap inferred; 63 playing - by=client slot=b", "started_over: no_recovery", ""},

		{"released at the allowance", cut + "94.999 released - grace_expired", "never_returned grace_expired:", ""},
		{"released past it", cut + "95 released - grace_expired", "never_returned grace_expired: slot_leaked", `"over_ms":5000`},
		{"a tenth of a long hold", "60 held s1 timeout grace=600; 719 released - grace_expired", "never_returned grace_expired:", ""},
		{"there until the match ends", cut + "900 released - match_ended", "ended match_ended: slot_leaked", ""},
		{"there for a late resume", cut + "200 accepted s2", "resumed: slot_leaked", ""},
		{"a resume that went unreported", cut + "70 token_issued s1 token=b; 900 released - match_ended", "ended match_ended:", ""},
		{"a second hold", "60 held - timeout; 200 held - timeout; 230 released - grace_expired", "never_returned grace_expired:", ""},
		{"a hold that is extended", cut + "80 held s1 timeout grace=60; 140 released - grace_expired", "never_returned grace_expired:", ""},
		{"still counted long after", cut + "400 refused s2 in_world active=s1", "refused in_world: rejoin_blocked slot_leaked", ""},
		{"the hold's own grace period", "60 held s1 timeout grace=10; 70 released - grace_expired", "never_returned grace_expired:", ""},
		{"released for no stated reason, by a sender that states none", "60 held s1; 70 released -", "never_returned:", ""},
	})
}

func TestWhatBecomesOfAReturn(t *testing.T) {
	const (
		syncs   = cut + "1 synced s1;"
		counted = cut + "59 playing s1 seq=10 count=10;" + resume
	)
	const outlived = halfOpen + resume + "63 playing s2; 69.9 playing s2; 70 closed s1 timeout;"
	check(t, []story{
		{"two restores time out", syncs + "62 accepted s2; 70 held s2 timeout; 72 accepted s3; 80 held s3 timeout", "stuck: restore_unfinished", `"count":2`},
		{"and a third gets there", syncs + "62 accepted s2; 70 held s2 timeout; 72 accepted s3; 80 held s3 timeout; 82 accepted s4; 83 playing s4", "resumed:", ""},
		{"and the player starts over", syncs + "62 accepted s2; 70 held s2 timeout; 72 accepted s3; 80 held s3 timeout; 120 joined s4; 121 synced s4", "started_over: restore_unfinished", ""},
		{"the app is put away in one", syncs + "62 accepted s2; 70 held s2 timeout; 72 accepted s3; 73 suspended -; 80 held s3 timeout", "unknown:", ""},
		{"a tester cuts both", syncs + "62 accepted s2; 62 dropped s2 fault=cut; 64 accepted s3; 64 dropped s3 fault=cut", "unknown:", ""},
		{"from a sender with no synced", cut + "62 accepted s2; 70 held s2 timeout; 72 accepted s3; 200 closed s3 left", "resumed:", ""},
		{"one restore hangs", syncs + "62 accepted s2; 92 closed s2 left", "stuck: restore_unfinished", ""},
		{"while the app sleeps", syncs + "62 accepted s2; 63 suspended -; 99 woke -; 100 closed s2 left", "unknown:", ""},
		{"one restore times out", syncs + "62 accepted s2; 70 held s2 timeout; 100 released - grace_expired", "stuck: unexplained", ""},

		{"frozen", cut + resume + "68 stalled -", "stuck: frozen_after_resume", ""},
		{"frozen until the next return", cut + resume + "68 stalled s2; 80 dropped s2; 80 held s2; 82 accepted s3; 83 playing s3", "resumed: frozen_after_resume", ""},
		{"frozen by the old session's close", outlived + "75 stalled s2", "stuck: duplicate_session frozen_after_resume", ""},
		{"frozen later, on a link that a check saw up", outlived + "99 stalled s2 inferred", "stuck: duplicate_session frozen_after_resume", ""},
		{"a stall that passes after that close", outlived + "75 stalled s2; 76 playing s2", "resumed: duplicate_session", ""},
		{"a stall long after that close", outlived + "85 stalled s2", "resumed: duplicate_session", ""},
		{"frozen after a moment of play", cut + resume + "63 playing s2; 70 stalled s2; 100 closed s2 left", "stuck: frozen_after_resume", ""},
		{"a stall after play, and no more word", cut + resume + "63 playing s2; 70 stalled s2", "resumed:", ""},
		{"a stall long after the return", cut + resume + "63 playing s2; 700 stalled s2; 800 closed s2 left", "resumed:", ""},
		{"a stall that passes", cut + resume + "68 stalled s2; 69 playing s2", "resumed:", ""},
		{"a stall that began before the return", cut + resume + "63 stalled s2", "resumed:", ""},
		{"a stall on a dead link", cut + resume + "63 dropped s2; 68 stalled s2", "resumed:", ""},
		{"a stall on a link that then times out", cut + resume + "68 stalled s2; 71 held s2 timeout", "resumed: unexplained", ""},
		{"a stall in sleep", cut + resume + "63 suspended -; 68 woke -; 68 stalled s2", "resumed:", ""},

		{"a message lost", counted + "63 playing s2 seq=14 count=12", "resumed: messages_lost", `"count":2,"from":"client"`},
		{"a message doubled", cut + "59 playing - by=client seq=90 count=3;" + resume + "63 playing - by=client seq=92 count=6", "resumed: messages_doubled", `"count":1,"from":"server"`},
		{"a message late", counted + "63 playing s2 seq=14 count=12; 64 playing s2 seq=14 count=14", "resumed:", ""},
		{"numbers that start afresh", counted + "63 playing s2 seq=14 count=4", "resumed:", ""},
		{"numbers that start afresh and overtake", counted + "63 playing s2 seq=1 count=11; 80 playing s2 seq=40 count=50", "resumed:", ""},
		{"one lost long after", counted + "63 playing s2 seq=14 count=14; 400 playing s2 seq=99 count=98", "resumed:", ""},
		{"one that comes long after", counted + "63 playing s2 seq=14 count=13; 400 playing s2 seq=99 count=99", "resumed:", ""},
		{
			"one lost, and the numbers start afresh at the next drop",
			counted + "63 playing s2 seq=14 count=13; 70 held s2; 72 accepted s3; 73 playing s3 seq=1 count=1", "resumed: messages_lost", "",
		},
		{"one lost long before", cut + "59 playing s1 seq=10 count=8;" + resume + "63 playing s2 seq=14 count=12", "resumed:", ""},
		{"one that was missing comes", cut + "59 playing s1 seq=10 count=9;" + resume + "63 playing s2 seq=14 count=14", "resumed:", ""},
		{"the two ends' numbers", counted + "63 playing s2 by=client seq=90 count=40", "resumed:", ""},

		{"held for a session that was replaced", joined + "62 closed s1 replaced;" + resume + "67 held s1 connection_lost", "resumed: held_while_connected", ""},
		{"and released by that hold", joined + "62 closed s1 replaced;" + resume + "67 held s1; 97 released - grace_expired", "resumed: held_while_connected slot_released_early", ""},
		{"held by a tap's guess", joined + "62 closed s1 replaced;" + resume + "67 held s1 by=tap inferred", "resumed:", ""},
		{"released under a player who then leaves", cut + resume + "90 released - grace_expired; 98 closed s2 left", "resumed: slot_released_early", ""},
		{"released as a player leaves", cut + resume + "90 released -; 90.5 closed s2 left", "resumed:", ""},
		{"two assertions", cut + resume + "63 failed - what=a; 64 failed - what=a; 65 failed - what=b", "resumed: game_assertion game_assertion", `"what":"a"`},
		{
			"a replay doubled across two drops",
			`60 held s1 state={"score":3}; 61 changed - score=4; 62 accepted s2; 62.4 held s2; 63 accepted s3; 63 restored s3 state={"score":5}`,
			"resumed: state_mismatch", "",
		},
		{
			"a state that moved on between two drops",
			`60 held s1 state={"score":3}; 61 changed - score=4; 62 accepted s2; 80 held s2; 83 accepted s3; 83 restored s3 state={"score":5}`,
			"resumed:", "",
		},
	})
}

func TestTheClient(t *testing.T) {
	const late = "90 released - grace_expired; 200 refused s9 grace_expired"
	check(t, []story{
		{"gives up at once", cut + "60.1 gave_up -;" + late, "refused grace_expired: gave_up_early", `"early_ms":29900`},
		{"gives up unseen by the server", "60 detected - by=client; 70 gave_up - by=client", "unknown: gave_up_early", ""},
		{"gives up once the slot has gone", cut + "95 gave_up -;" + late, "refused grace_expired: grace_expired", ""},
		{"tries with no network, and is late", cut + "61 attempted c1 by=client;" + late, "refused grace_expired: grace_expired", ""},
		{"gives up when kicked", joined + "60 closed s1 kicked; 60.1 gave_up -", "ended kicked: removed_by_logic", ""},
		{"gives up when its token is refused", cut + "62 refused s2 token_used; 62.1 gave_up -", "refused token_used: token_rejected", ""},
		{"sleeps through the drop", joined + "59 suspended -; 60 dropped s1; 90 woke -; 90 detected s1", "unknown:", ""},
		{"wakes and is slow to notice", joined + "59 suspended -; 60 dropped s1; 90 woke -; 105 detected s1", "unknown: late_detection", `"delay_ms":15000`},
		{"slept long before", joined + "10 suspended -; 50 woke -; 60 dropped s1; 75 detected s1", "unknown: late_detection", ""},
	})
	summary := diagnose.Diagnose(report(t, cut+"61 gave_up -")).Findings[0].Summary
	assert.Contains(t, summary, "never tried at all")
}

func TestTwoNodesClocksProveNoOrderWithinTenSeconds(t *testing.T) {
	check(t, []story{
		{"a hold stamped after its resume", "0 joined s1 node=a; 59 accepted s2 node=b; 60 held s1 timeout node=a", "resumed:", ""},
		{"a refusal stamped before its hold", "59 refused s2 no node=b; 0 joined s1; 60 held s1 timeout node=a", "refused no: refused_while_held", `"early_ms":30000`},
		{"by ten seconds", "0 joined s1 node=a; 50 accepted s2 node=b; 60 closed s1 timeout node=a", "resumed: duplicate_session", ""},
		{"on one node", "0 joined s1 node=a; 59 accepted s2 node=a; 60 closed s1 timeout node=a", "resumed: duplicate_session", ""},
		{"a release stamped early", "60 held s1 timeout node=a; 84 released - grace_expired node=b", "never_returned grace_expired:", ""},
		{"a release stamped late", "60 held s1 timeout node=a; 99 released - grace_expired node=b", "never_returned grace_expired:", ""},
		{"a late return stamped in time", "60 held s1 timeout node=a; 87 refused s2 grace_expired node=b; 90 released - grace_expired node=a", "refused grace_expired: grace_expired", ""},
		{"a late join stamped in time", "60 held s1 timeout node=a; 87 joined s2 node=b; 90 released - grace_expired node=a", "started_over:", ""},
		{
			"a change stamped after its restore",
			`60 held s1 node=a state={"score":3}; 61 changed - score=4 node=a; 62 accepted s2 node=b; 62 restored s2 node=b state={"score":5}; 64 changed - score=5 node=a`,
			"resumed:", "",
		},
	})
}

func TestBothEndsTellOfOneDropByTheirOwnClocks(t *testing.T) {
	const (
		server = "0 joined s1; 60.1 held s1 connection_lost; 62 attempted s2; 62 accepted s2; 62.2 synced s2"
		client = "0.1 joined -; 59 playing -; 60 dropped -; 60 detected -; 61.9 attempted -; 62.1 accepted -;"
	)
	for _, skew := range []int{0, 3, -3, 8, -8} {
		for ending, want := range map[string]string{"63 playing -": "resumed:", "68.1 stalled -": "stuck: frozen_after_resume"} {
			r := report(t, server)
			for i := range r.Timeline {
				r.Timeline[i].Node = "a"
			}
			for _, event := range report(t, client+ending).Timeline {
				event.At, event.By, event.Node = event.At.Add(time.Duration(skew)*time.Second), reconnect.ByClient, "client"
				r.Timeline = append(r.Timeline, event)
			}
			r = diagnose.Diagnose(r)
			require.Equal(t, want, verdict(r), "%d s", skew)
			for _, finding := range r.Findings {
				assert.Contains(t, finding.Summary, " 6 s later")
			}
		}
	}
}

func TestWhatASparseSenderLeavesOutIsNoBug(t *testing.T) {
	check(t, []story{
		{"a timeout soon after a takeover", joined + "62 closed s1 replaced;" + resume + "64 held s2 timeout", "resumed:", ""},
		{"a client that notices after the release", joined + "90 released - grace_expired; 95 detected s1 by=client", "never_returned grace_expired:", ""},
		{"holds and syncs alone", "0 synced s1; 3 held s1; 5 held s2; 6 synced s3", "resumed:", ""},
		{"a hold with no ID at the instant of a resume", "60 held - timeout; 62 held - timeout; 62 accepted -; 92 released - grace_expired", "resumed:", ""},
		{"an expired token that may be anyone's", joined + "400 refused x token_expired", "refused token_expired:", ""},
		{
			"a close that a tap guessed",
			"0 joined s1 by=tap; 1 playing - by=client slot=a; 2 dropped s1 by=tap; 50 closed s1 replaced by=tap inferred; 50 returned s2 by=tap; 51 playing - by=client slot=b",
			"started_over: grace_expired", "",
		},
	})
}

func TestTheHostLeavingIsNoServerFailure(t *testing.T) {
	r := report(t, cut+"61 released - host_left")
	r.MatchSize, r.DroppedTogether = 4, 4
	assert.Equal(t, "ended host_left:", verdict(diagnose.Diagnose(r)))
}

func TestAGracePeriodOfForever(t *testing.T) {
	for script, want := range map[string]string{
		cut + "9000 released - match_ended":   "ended match_ended:",
		cut + "9000 accepted s2":              "resumed:",
		cut + "9000 refused s2 grace_expired": "refused grace_expired: refused_while_held",
		cut + "90 released - grace_expired":   "never_returned grace_expired: slot_released_early",
	} {
		r := report(t, script)
		r.Policy.Grace = reconnect.Forever
		r = diagnose.Diagnose(r)
		assert.Equal(t, want, verdict(r))
		assert.NotRegexp(t, `\d{5} h`, asJSON(t, r.Findings))
		stable(t, r)
	}
}

func TestAFixFitsItsTimeline(t *testing.T) {
	for script, want := range map[string]string{
		cut + "70 released - grace_expired":                                        "Hold the slot for the whole grace period",
		cut + resume + "90 released - grace_expired":                               "Cancel the grace timer",
		cut + resume + "200 held s2 timeout; 210 released - grace_expired":         "Hold the slot for the whole grace period",
		joined + "62 closed s1 replaced;" + resume + "67 held s1; 97 released - x": "When a session ends, start a hold only if",
		cut + "63 refused s2 already_connected":                                    "Stop counting a player as connected",
		cut + "62 accepted s2 node=a; 69 stalled - node=b; 200 closed s2 left":     "Send stalled again",
		"60 dropped -; 65 refused - grace_expired":                                 "Send held and released",
	} {
		findings := diagnose.Diagnose(report(t, script)).Findings
		require.NotEmpty(t, findings, script)
		assert.Contains(t, findings[0].Fix, want, script)
	}
}
