// Package watchtest has the scripts by which every way of cutting events is tested.
package watchtest

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
)

// Parts of scripts.
const (
	Joined   = "0 joined s1 token=a;"
	Cut      = Joined + "60 dropped s1; 60 detected s1; 60 held s1 connection_lost;"
	HalfOpen = Joined + "60 dropped s1; 60 detected s1;"
	Resume   = "62 attempted s2 token=a; 62 accepted s2 token=b; 62.1 synced s2;"
)

// Story is one player's script, with the Verdicts that it must give.
type Story struct{ Name, Script, Want string }

// Stories are the ways in which a report begins and ends.
func Stories() []Story {
	const (
		lostReply = Cut + "62 attempted s2 token=a; 62 accepted s2 token=b; 62 dropped s2; 62 held s2 connection_lost;"
		released  = Cut + "90 released s1 grace_expired;"
		tapped    = Joined + "0.01 joined t1 by=tap token=a; 60 dropped t1 by=tap fault=cut; 60.01 closed t1 by=tap connection_lost;" +
			`60.02 held s1 connection_lost state={"score":3}; 61 changed s1 score=4;`
	)
	return []Story{
		{"play and leave", Joined + "60 token_issued s1 token=b; 70 closed s1 left; 70 released s1 left; 80 joined s2", ""},
		{"closes with no reason", "0 joined s1; 9 closed s1; 10 joined s2; 20 closed s2", ""},
		{"a silence that heals", Joined + "60 dropped s1 by=tap; 200 closed s1 match_ended", ""},
		{"another match", Joined + "60 joined s2 match=m2; 90 closed s1 left", ""},
		{"a restarted sender lists its sessions", Joined + "60 joined s1; 70 joined s2 active=s2", ""},
		{"a cut", Cut + Resume, "resumed:"},
		{"a takeover", HalfOpen + "62 closed s1 replaced;" + Resume, "resumed:"},
		{"two drops", Cut + Resume + "64 dropped s2; 64 held s2; 66 accepted s3; 66 synced s3", "resumed: | resumed:"},
		{"two drops with no synced", Cut + "62 accepted s2; 64 dropped s2; 64 held s2; 66 accepted s3", "resumed: | resumed:"},
		{"two drops on one ID", "0 joined s; 60 held s; 62 accepted s; 80 held s; 82 accepted s", "resumed: | resumed:"},
		{"two drops with no IDs", "0 joined -; 60 held -; 62 attempted -; 62 accepted -; 80 held -; 110 released - grace_expired", "resumed: | never_returned:"},
		{"a lost reply", lostReply + "64 attempted s3 token=a; 64 accepted s3 token=c; 64.1 synced s3", "resumed:"},
		{"a burned token", lostReply + "64 attempted s3 token=a; 64 refused s3 token_used; 92 released s2 grace_expired", "refused: token_burned"},
		{"a ghost", HalfOpen + Resume + "68 closed s1 timeout", "resumed: duplicate_session"},
		{"a UDP ghost", "0 joined s1; 60 joined s2; 90 closed s1 timeout", "started_over: duplicate_session no_recovery"},
		{"blocked", Joined + "61 attempted s2; 61 refused s2 already_connected; 68 held s1 timeout; 69 accepted s3; 69 synced s3", "resumed: rejoin_blocked"},
		{"a second device turned away", Joined + "10 refused x already_connected; 200 held s1; 202 accepted s2; 202 synced s2", "refused: rejoin_blocked | resumed:"},
		{"killed by a late close", HalfOpen + "62 closed s1 replaced;" + Resume + "63 held s2 connection_lost; 64 accepted s3; 64 synced s3", "resumed: live_session_killed"},
		{"a timer that outlives the resume", Cut + Resume + "90 closed s2 grace_expired; 90 released s2 grace_expired; 91 refused s3 grace_expired", "refused: slot_released_early"},
		{"gone", released, "never_returned:"},
		{"nine minutes late", released + "630 attempted s2 token=a; 630 refused s2 grace_expired; 631 joined s3", "refused: grace_expired"},
		{"back another day", released + "700 joined s2", "never_returned:"},
		{"a sender that goes silent", Cut, "unknown:"},
		{"held for a quarter of an hour", Cut + "960 attempted s2 token=a; 960 accepted s2; 960.1 synced s2", "resumed: slot_leaked"},
		{"a join hours after the server died", Joined + "14400 joined s2", ""},
		{"a ghost after hours of play", Joined + "14400 joined s2; 14430 closed s1 timeout", "started_over: duplicate_session no_recovery"},
		{"an event from the future", Cut + Resume + "3600 token_issued s3; 200 held s2; 202 accepted s3; 202 synced s3", "resumed: | resumed:"},
		{"play alone", Joined + "1 playing s1 slot=a; 2 stalled s1; 9 suspended -; 20 woke -; 21 playing s1 slot=b", ""},
		{"play that is stamped before its join", "0 playing - by=client; 0.2 joined s1; 9 closed s1 left", ""},
		{"the host quits", Joined + "60 dropped s1; 60 closed s1 host_left", ""},
		{"back, for all a log can tell", "0 returned s1; 60 closed s1 timeout; 65 returned s2", "returned:"},
		{"logged as in, and then refused", "0 returned s1; 50 returned s2; 50.5 refused s2 already_connected; 60 closed s1 timeout; 65 returned s3",
			"returned: rejoin_blocked"},
		{"back in the same slot", "0 returned s1;" + Play(1, 59, "- by=client slot=a") + "60 closed s1 timeout; 65 returned s2;" + Play(66, 150, "- by=client slot=a"), "resumed:"},
		{"back in a new slot", "0 returned s1;" + Play(1, 59, "- by=client slot=a") + "60 closed s1 timeout; 65 returned s2;" + Play(66, 150, "- by=client slot=b"), "started_over: no_recovery"},
		{"back, by the client's play alone", Play(1, 59, "- by=client slot=a") + "60 detected - by=client;" + Play(61, 150, "- by=client slot=a"), "resumed:"},
		{"the wrong slot", Cut + Play(1, 59, "s1 slot=a") + Resume + Play(63, 150, "s2 slot=b"), "resumed: wrong_slot"},
		{"a seat changed in play", Cut + Play(1, 30, "s1 slot=a") + Play(31, 59, "s1 slot=b") + Resume + Play(63, 80, "s2 slot=b") + Play(81, 150, "s2 slot=c"), "resumed:"},
		{"a message lost", Cut + Play(1, 59, "s1 seq=5 count=5") + Resume + Play(63, 70, "s2 seq=5 count=5") + Play(71, 150, "s2 seq=9 count=8"), "resumed: messages_lost"},
		{"a message late", Cut + Play(1, 59, "s1 seq=5 count=5") + Resume + Play(63, 70, "s2 seq=9 count=8") + Play(71, 150, "s2 seq=9 count=9"), "resumed:"},
		{"frozen", Cut + Resume + "68 stalled s2 by=client; 300 closed s2 left", "stuck: frozen_after_resume"},
		{"frozen after a moment of play", Cut + Resume + "63 playing s2; 70 stalled s2 by=client; 200 closed s2 left", "stuck: frozen_after_resume"},
		{"takeovers in the game's own words", strings.ReplaceAll(Takeovers(4, 5), "replaced", "logged_in_elsewhere"), "stuck: takeover_loop"},
		{"a stall that passes", Cut + Resume + "68 stalled s2 by=client;" + Play(69, 150, "s2"), "resumed:"},
		{"a stall on a link that has died again", Cut + Resume + "63 dropped s2; 68 stalled s2 by=client; 71 held s2 timeout; 72 accepted s3; 72 synced s3", "resumed: | resumed:"},
		{"an assertion after a resume", Cut + Resume + "70 failed s2 what=a; 70.1 failed s2 what=a; 71 failed s2 what=b", "resumed: game_assertion game_assertion"},
		{"an assertion in play", Cut + Resume + "400 failed s2 what=a; 400 failed s2 what=b; 401 failed s2 what=a", "resumed: | no_drop: game_assertion game_assertion"},
		{"a client that gives up", Cut + "61 gave_up - by=client; 90 released s1 grace_expired; 200 refused s2 grace_expired", "refused: gave_up_early"},
		{"an app asleep", Joined + "59 suspended - by=client; 60 dropped s1; 80 woke - by=client; 80 detected s1; 81 closed s1 replaced; 81 accepted s2", "resumed:"},
		{"a restore that hangs", Cut + "1 synced s1; 62 accepted s2; 200 closed s2 left", "stuck: restore_unfinished"},
		{"a restore that keeps failing", Cut + "1 synced s1; 62 accepted s2; 77 held s2 timeout; 80 accepted s3; 95 held s3 timeout; 125 released - grace_expired", "stuck: restore_unfinished"},
		{"held while connected, and then a leave", Joined + "20 accepted s2; 25 held s1 connection_lost; 55 released - grace_expired; 63 closed s2 left", "resumed: held_while_connected duplicate_session slot_released_early"},
		{"held while connected, and a leave much later", Joined + "20 accepted s2; 25 held s1 connection_lost; 55 released - grace_expired; 900 closed s2 left", "resumed: held_while_connected duplicate_session slot_released_early"},
		{"a node that is behind", "0 joined s1 node=a; 59 accepted s2 node=b; 59.1 synced s2 node=b; 60 held s1 connection_lost node=a", "resumed:"},
		{"a node that is behind, with no IDs", "0 joined - node=a; 59 accepted - node=b; 60 held - timeout node=a", "resumed:"},
		{"a release that another node's resume seems to precede", Cut + "86 accepted s2 node=b; 90 released s1 grace_expired node=a", "resumed:"},
		{"a client whose clock is ahead", Joined + "60 held s1; 61 accepted s2 node=a; 64 dropped - by=client node=c; 64 detected - by=client node=c;" +
			"66 playing - by=client node=c", "resumed:"},
		{"a message lost, by a client whose clock is behind", Joined + "45 playing - by=client node=c seq=5 count=5; 58 playing - by=client node=c seq=9 count=7;" +
			"60 held s1; 61 accepted s2 node=a; 64 playing - by=client node=c seq=12 count=10", "resumed: messages_lost"},
		{"a loop in which each client sees its close", Takeovers(4, 5) + "5.2 detected - by=client; 10.2 detected - by=client; 15.2 detected - by=client",
			"stuck: takeover_loop"},
		{"frozen, by the client's own clock", Cut + "62 accepted s2 node=a; 62.5 accepted - by=client node=c; 68 stalled - by=client node=c", "stuck: frozen_after_resume"},
		{"a join that both ends tell of", Cut + "0.1 joined - by=client;" + Resume, "resumed:"},
		{"and by its own ID and clock", "0 joined s1 node=a; 5 joined c1 by=client node=c; 60 held s1 node=a; 62 accepted s2 node=a", "resumed:"},
		{"a second device kept out of a game in play", Joined + Play(1, 150, "s1") + "30.5 refused x already_connected", "no_drop:"},
		{"three takeovers", Takeovers(3, 5), "resumed: | resumed: | resumed:"},
		{"takeovers too far apart", Takeovers(4, 21), "resumed: | resumed: | resumed: | resumed:"},
		{"a loop of takeovers", Takeovers(10, 15), "stuck: takeover_loop"},
		{"a kick", Joined + "60 closed s1 kicked; 60 released s1 kicked", "ended: removed_by_logic"},
		{"a forger", Joined + "30 attempted x token=z; 30 refused x bad_signature", "no_drop: token_rejected"},
		{"a forger during the gap", Cut + "61 attempted x token=z; 61 refused x bad_signature;" + Resume, "resumed: | no_drop: token_rejected"},
		{"a spent token", Cut + Resume + "70 attempted x token=a; 70 refused x token_used", "resumed: | no_drop: token_rejected"},
		{"first heard in mid-drop", "60 held s1 timeout; 62 accepted s2; 62 synced s2", "resumed:"},
		{
			"a tap and the server",
			tapped + `62 attempted t2 by=tap token=a; 62.01 accepted s2 token=b active=s2; 62.01 restored s2 state={"score":3};` +
				"62.02 accepted t2 by=tap token=b active=t2; 62.1 synced t2 by=tap",
			"resumed: stale_restore",
		},
		{
			"a wait that only the tap sees",
			Joined + "0.01 joined t1 by=tap token=a; 60 dropped t1 by=tap fault=half_open; 61 attempted t2 by=tap token=a;" +
				"67 held s1 connection_lost; 67.01 attempted s2 token=a; 67.01 accepted s2 token=b; 67.02 accepted t2 by=tap token=b; 67.1 synced t2 by=tap",
			"resumed: rejoin_blocked",
		},
		{"a refusal that only the tap sees", tapped + "90.02 released s1 grace_expired; 95 attempted t2 by=tap token=a; 95.01 refused t2 by=tap grace_expired", "refused: grace_expired"},
		{"a new UDP address on the same session", Joined + "0.01 joined t1 by=tap; 60 joined t2 by=tap; 200 closed s1 left", ""},
	}
}

// Play is the script of a playing every few seconds, with the given session and fields.
func Play(from, to int, fields string) string {
	var script strings.Builder
	for second := from; second <= to; second += 7 {
		fmt.Fprintf(&script, "%d playing %s;", second, fields)
	}
	return script.String()
}

// Takeovers is the script of two devices that push each other out every so many seconds.
func Takeovers(count, every int) string {
	var script strings.Builder
	script.WriteString("0 joined s0;")
	for i := range count {
		fmt.Fprintf(&script, "%[1]d closed s%[2]d replaced; %[1]d accepted s%[3]d; %[1]d.1 synced s%[3]d;", every*(i+1), i, i+1)
	}
	return script.String()
}

// Marathon is the script of a player who drops and resumes every so many seconds.
func Marathon(drops, every int) string {
	var script strings.Builder
	script.WriteString("0 joined s0 token=t0 platform=ios;")
	for i := range drops {
		at, next := every*(i+1), i+1
		fmt.Fprintf(&script, "%d token_issued s%d token=r%d; %d dropped s%d; %d held s%d connection_lost;", at-1, i, i, at, i, at, i)
		fmt.Fprintf(&script, "%d accepted s%d token=t%d; %d.1 synced s%d;", at+2, next, next, at+2, next)
	}
	return script.String()
}

// Events reads a script as one player's, in the match m1 unless it names another.
func Events(tb testing.TB, player, script string) []reconnect.Event {
	tb.Helper()
	events := timelinetest.Events(tb, script)
	for i := range events {
		events[i].Player, events[i].Match = player, cmp.Or(events[i].Match, "m1")
	}
	return events
}

// Verdicts spells reports as "outcome: finding finding | outcome:".
func Verdicts(reports []reconnect.Report) string {
	var all []string
	for _, report := range reports {
		words := []string{string(report.Outcome) + ":"}
		for _, finding := range report.Findings {
			words = append(words, string(finding.Name))
		}
		all = append(all, strings.Join(words, " "))
	}
	return strings.Join(all, " | ")
}
