package watch_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
	"github.com/rejoin-console/rejoin/backend/watch"
)

type story struct{ name, script, want string }

func stories() []story {
	const (
		lostReply = cut + "62 attempted s2 token=a; 62 accepted s2 token=b; 62 dropped s2; 62 held s2 connection_lost;"
		released  = cut + "90 released s1 grace_expired;"
		tapped    = joined + "0.01 joined t1 by=tap token=a; 60 dropped t1 by=tap fault=cut; 60.01 closed t1 by=tap connection_lost;" +
			`60.02 held s1 connection_lost state={"score":3}; 61 changed s1 score=4;`
	)
	return []story{
		{"play and leave", joined + "60 token_issued s1 token=b; 70 closed s1 left; 70 released s1 left; 80 joined s2", ""},
		{"closes with no reason", "0 joined s1; 9 closed s1; 10 joined s2; 20 closed s2", ""},
		{"a silence that heals", joined + "60 dropped s1 by=tap; 200 closed s1 match_ended", ""},
		{"another match", joined + "60 joined s2 match=m2; 90 closed s1 left", ""},
		{"a restarted sender lists its sessions", joined + "60 joined s1; 70 joined s2 active=s2", ""},
		{"a cut", cut + resume, "resumed:"},
		{"a takeover", halfOpen + "62 closed s1 replaced;" + resume, "resumed:"},
		{"two drops", cut + resume + "64 dropped s2; 64 held s2; 66 accepted s3; 66 synced s3", "resumed: | resumed:"},
		{"two drops with no synced", cut + "62 accepted s2; 64 dropped s2; 64 held s2; 66 accepted s3", "resumed: | resumed:"},
		{"two drops on one ID", "0 joined s; 60 held s; 62 accepted s; 80 held s; 82 accepted s", "resumed: | resumed:"},
		{"two drops with no IDs", "0 joined -; 60 held -; 62 attempted -; 62 accepted -; 80 held -; 110 released - grace_expired", "resumed: | never_returned:"},
		{"a lost reply", lostReply + "64 attempted s3 token=a; 64 accepted s3 token=c; 64.1 synced s3", "resumed:"},
		{"a burned token", lostReply + "64 attempted s3 token=a; 64 refused s3 token_used; 92 released s2 grace_expired", "refused: token_burned"},
		{"a ghost", halfOpen + resume + "68 closed s1 timeout", "resumed: duplicate_session"},
		{"a UDP ghost", "0 joined s1; 60 joined s2; 90 closed s1 timeout", "started_over: duplicate_session no_recovery"},
		{"blocked", joined + "61 attempted s2; 61 refused s2 already_connected; 68 held s1 timeout; 69 accepted s3; 69 synced s3", "resumed: rejoin_blocked"},
		{"a second device turned away", joined + "10 refused x already_connected; 200 held s1; 202 accepted s2; 202 synced s2", "refused: rejoin_blocked | resumed:"},
		{"killed by a late close", halfOpen + "62 closed s1 replaced;" + resume + "63 held s2 connection_lost; 64 accepted s3; 64 synced s3", "resumed: live_session_killed"},
		{"a timer that outlives the resume", cut + resume + "90 closed s2 grace_expired; 90 released s2 grace_expired; 91 refused s3 grace_expired", "refused: slot_released_early"},
		{"gone", released, "never_returned:"},
		{"nine minutes late", released + "630 attempted s2 token=a; 630 refused s2 grace_expired; 631 joined s3", "refused: grace_expired"},
		{"back another day", released + "700 joined s2", "never_returned:"},
		{"a sender that goes silent", cut, "unknown:"},
		{"a kick", joined + "60 closed s1 kicked; 60 released s1 kicked", "ended: removed_by_logic"},
		{"a forger", joined + "30 attempted x token=z; 30 refused x bad_signature", "no_drop: token_rejected"},
		{"a forger during the gap", cut + "61 attempted x token=z; 61 refused x bad_signature;" + resume, "resumed: | no_drop: token_rejected"},
		{"a spent token", cut + resume + "70 attempted x token=a; 70 refused x token_used", "resumed: | no_drop: token_rejected"},
		{"first heard in mid-drop", "60 held s1 timeout; 62 accepted s2; 62 synced s2", "resumed:"},
		{
			"a tap and the server",
			tapped + `62 attempted t2 by=tap token=a; 62.01 accepted s2 token=b active=s2; 62.01 restored s2 state={"score":3};` +
				"62.02 accepted t2 by=tap token=b active=t2; 62.1 synced t2 by=tap",
			"resumed: stale_restore",
		},
		{
			"a wait that only the tap sees",
			joined + "0.01 joined t1 by=tap token=a; 60 dropped t1 by=tap fault=half_open; 61 attempted t2 by=tap token=a;" +
				"67 held s1 connection_lost; 67.01 attempted s2 token=a; 67.01 accepted s2 token=b; 67.02 accepted t2 by=tap token=b; 67.1 synced t2 by=tap",
			"resumed: rejoin_blocked",
		},
		{"a refusal that only the tap sees", tapped + "90.02 released s1 grace_expired; 95 attempted t2 by=tap token=a; 95.01 refused t2 by=tap grace_expired", "refused: grace_expired"},
		{"a new UDP address on the same session", joined + "0.01 joined t1 by=tap; 60 joined t2 by=tap; 200 closed s1 left", ""},
	}
}

func TestWhereAReportBeginsAndEnds(t *testing.T) {
	for _, s := range stories() {
		t.Run(s.name, func(t *testing.T) {
			c := newConsole()
			c.play(t, s.script)
			c.wait(3600)
			assert.Equal(t, s.want, c.verdicts())
		})
	}
}

// mangle delivers events shuffled, repeated and split into batches.
func mangle(t *rapid.T, c *console, stream []reconnect.Event) {
	repeats := rapid.SliceOfN(rapid.SampledFrom(stream), 0, 10).Draw(t, "repeats")
	stream = rapid.Permutation(slices.Concat(stream, repeats)).Draw(t, "order")
	for batch := range slices.Chunk(stream, rapid.IntRange(1, 8).Draw(t, "batch")) {
		c.deliver(batch...)
		c.wait(rapid.SampledFrom([]float64{0, 1}).Draw(t, "pause"))
	}
}

func requireSameReportsHoweverDelivered(t *rapid.T, stream []reconnect.Event) {
	orderly, mangled := newConsole(), newConsole()
	orderly.deliver(stream...)
	mangle(t, mangled, stream)
	orderly.wait(150)
	mangled.wait(150)
	require.Equal(t, orderly.reports(), mangled.reports())
}

func TestTheOrderOfArrivalDoesNotMatter(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		var stream []reconnect.Event
		for i, s := range rapid.SliceOfN(rapid.SampledFrom(stories()), 1, 5).Draw(t, "stories") {
			stream = append(stream, events(outer, fmt.Sprint("p", i), s.script)...)
		}
		requireSameReportsHoweverDelivered(t, stream)
	})
}

func TestNorDoesItForNonsense(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stream := []reconnect.Event{{At: timelinetest.At(0), Step: reconnect.TokenIssued, Player: "ana"}}
		for i, event := range timelinetest.Jumble().Draw(t, "timeline") {
			if event.Step == reconnect.Changed {
				event.At = event.At.Add(1 << i) // changes of one instant keep their order of arrival
			}
			event.Player, event.Match = "ana", rapid.SampledFrom([]string{"m1", "m1", "m2", ""}).Draw(t, "match")
			stream = append(stream, event)
		}
		requireSameReportsHoweverDelivered(t, stream)

		// Spread out, so that events land on logs that have been trimmed.
		c := newConsole()
		for batch := range slices.Chunk(stream, 5) {
			c.deliver(batch...)
			c.wait(400)
			require.Len(t, c.Players(watch.Query{}).Items, c.Size())
		}
	})
}

func TestACaptureIsStoredAtItsFirstOutcomeAndRevisedUnderItsID(t *testing.T) {
	c := newConsole()
	c.play(t, halfOpen+"62 attempted s2")
	require.Empty(t, c.stored)

	first := c.deliver(events(t, "ana", "62 accepted s2; 62.1 synced s2")...)
	require.Equal(t, "resumed:", c.verdicts())
	assert.Empty(t, c.deliver(events(t, "ana", "62.1 synced s2; 65 token_issued s2 token=c")...).Captures)

	second := c.deliver(events(t, "ana", "68 closed s1 timeout")...)
	assert.Equal(t, first.Captures[0].ID, second.Captures[0].ID)
	assert.Empty(t, second.Retracted)
	assert.Equal(t, []reconnect.FindingName{reconnect.FoundDuplicateSession}, c.Captures("ana")[0].Findings)
}

func TestLateEvidenceRetractsACapture(t *testing.T) {
	c := newConsole()
	id := c.deliver(events(t, "ana", "0 joined s1; 60 joined s2")...).Captures[0].ID
	assert.Equal(t, []string{id}, c.deliver(events(t, "ana", "50 closed s1 left")...).Retracted)
	assert.Empty(t, c.Captures("ana"))
}

func TestStamps(t *testing.T) {
	c := newConsole()
	cellular := reconnect.DefaultPolicy()
	cellular.Overrides = []reconnect.Override{{When: map[string]string{"connection": "cellular"}, Terms: reconnect.Terms{Grace: 60_000}}}
	c.SetPolicy(timelinetest.At(50), cellular)
	c.SetPolicy(timelinetest.At(61), reconnect.DefaultPolicy())
	c.deliver(events(t, "left", "0 joined s1; 30 closed s1 left")...)
	c.deliver(events(t, "tester", "0 joined s1; 60 dropped s1 fault=cut; 60 held s1; 62 accepted s2")...)
	c.deliver(events(t, "ana", "5 joined s1 connection=cellular; 59 held s1 platform=ios; 62 accepted s2 connection=wifi")...)
	c.deliver(events(t, "ben", "5 joined s1; 60 held s1; 62 accepted s2")...)
	require.Equal(t, "resumed: | resumed: | resumed:", c.verdicts())

	c.deliver(events(t, "cy", "5 joined s1; 61 held s1; 62 accepted s2")...)
	assert.Equal(t, "resumed: server_failure | resumed: server_failure | resumed: | resumed: server_failure", c.verdicts())
	ana := c.reports()[0]
	assert.Equal(t, []int{4, 3}, []int{ana.MatchSize, ana.DroppedTogether})
	assert.Equal(t, reconnect.Millis(59_000), *ana.MatchTime)
	assert.Equal(t, reconnect.Attributes{"connection": "cellular", "platform": "ios"}, ana.Attributes)
	assert.Equal(t, reconnect.Millis(60_000), ana.Policy.Grace)
}

func TestDropsAloneDoNotMakeAnOutage(t *testing.T) {
	c := newConsole()
	for _, player := range []string{"ana", "ben", "cy"} {
		c.deliver(events(t, player, "60 held s1; 62 accepted s2")...)
	}
	assert.Equal(t, "resumed: | resumed: | resumed:", c.verdicts())
}

func TestAStringOfDropsIsNoOutage(t *testing.T) {
	c := newConsole()
	c.deliver(events(t, "ana", "0 joined s1; 58.5 held s1; 62 accepted s2")...)
	c.deliver(events(t, "ben", "0 joined s1; 60 held s1; 62 accepted s2")...)
	c.deliver(events(t, "cy", "0 joined s1; 61.5 held s1; 62 accepted s2")...)
	assert.Equal(t, "resumed: | resumed: | resumed:", c.verdicts())
	assert.Equal(t, 2, c.reports()[1].DroppedTogether)
}
