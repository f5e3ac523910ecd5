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
		text := string(report.Outcome) + ":"
		for _, finding := range report.Findings {
			text += " " + string(finding.Name)
		}
		all = append(all, text)
	}
	return strings.Join(all, " | ")
}
