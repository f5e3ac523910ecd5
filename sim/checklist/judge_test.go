package checklist

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap"
)

func second(n int) time.Time { return time.Unix(int64(n), 0) }

// cameBack is a player who was cut from 10 s to 12 s, and has played in the same slot since.
func cameBack() observed {
	playing := func(at int, count int64) reconnect.Event {
		return reconnect.Event{At: second(at), Step: reconnect.Playing, Slot: "seat-1", Count: &count}
	}
	return observed{
		game: Game{Terms: reconnect.Terms{Grace: 30_000}}, began: second(10), upAt: second(12), backAt: second(13), now: second(60),
		link: tap.Standing{Playing: true, Attempts: 1}, said: said{playing(9, 90), playing(13, 130), playing(60, 600)},
	}
}

func attemptAt(at int) []reconnect.Report {
	return []reconnect.Report{{Timeline: []reconnect.Event{{At: second(at), Step: reconnect.Attempted}}}}
}

func TestTheEndIsJudgedByWhatWasSeen(t *testing.T) {
	movedTo := func(slot string) func(*observed) {
		return func(o *observed) { o.said[1].Slot, o.said[2].Slot = slot, slot }
	}
	for _, row := range []struct {
		want    Want
		change  func(*observed)
		verdict Verdict
		says    string
	}{
		{Resumption, func(*observed) {}, Pass, "kept their slot"},
		{Resumption, func(o *observed) { o.link.Pending = true }, Unproven, "second half of the fault never fired"},
		{Resumption, func(o *observed) { o.link.Attempts = 0 }, Unproven, "No drop happened"},
		{Resumption, func(o *observed) { o.said = o.said[1:] }, Unproven, "raise settle"},
		{Resumption, movedTo("seat-9"), Fail, "no_recovery"},
		{Resumption, movedTo("witness's"), Fail, "wrong_slot"},
		{Resumption, func(o *observed) { movedTo("seat-9")(o); o.reports = attemptAt(45) }, Fail, "grace_expired"},
		{Resumption, func(o *observed) { o.said[2].Slot = "seat-9" }, Fail, "slot_released_early"},
		{Resumption, func(o *observed) { o.said = o.said[:2] }, Fail, "frozen_after_resume"},
		{Resumption, func(o *observed) { o.link.OldOpen = 1 }, Fail, "duplicate_session"},
		{Resumption, func(o *observed) { o.redropped = second(40) }, Fail, "live_session_killed"},
		{LostSlot, func(*observed) {}, Fail, "slot_leaked"},
		{LostSlot, movedTo("seat-9"), Pass, "The slot was gone"},
		{LostSlot, func(o *observed) { *o.said[1].Count = 1 }, Unproven, "its count began again"},
		{LostSlot, func(o *observed) { o.said[1].Step = reconnect.Refused }, Pass, "The slot was gone"},
	} {
		seen := cameBack()
		row.change(&seen)
		part := Part{Want: row.want, Steps: []Step{{Fault: fault.Fault{Kind: fault.LoseReply}}}}
		result := judge(part, seen, []string{"witness's"})
		told := fmt.Sprint(result.Failures, result.Doubts, result.Proved)
		assert.Equal(t, row.verdict, result.Verdict(), told)
		assert.Contains(t, told, row.says)
	}
}

// found is a report with one bug.
func found(name reconnect.FindingName, timeline ...reconnect.Event) []reconnect.Report {
	report := reconnect.Report{Timeline: timeline, Findings: []reconnect.Finding{{Name: name, Class: reconnect.ClassBug}}}
	report.Promises.Admitted = reconnect.Broken
	return []reconnect.Report{report}
}

func TestAnothersSlotIsNoFreshStart(t *testing.T) {
	for slot, finding := range map[string]reconnect.FindingName{
		"witness's": reconnect.FoundWrongSlot, "seat-9": reconnect.FoundNoRecovery,
	} {
		seen := cameBack()
		seen.said[1].Slot, seen.said[2].Slot, seen.reports = slot, slot, found(reconnect.FoundNoRecovery)
		result := judge(Part{Want: Resumption}, seen, []string{"witness's"})
		require.Len(t, result.Failures, 1)
		assert.Equal(t, finding, result.Failures[0].Finding)
		assert.Equal(t, reconnect.Broken, result.Promises.Admitted)
	}
}

func TestAFreshStartWhoseWelcomeWasLostIsNoLostSlot(t *testing.T) {
	for kind, verdict := range map[fault.Kind]Verdict{fault.LoseReply: Pass, fault.Cut: Fail} {
		seen := cameBack()
		seen.said = seen.said.with(reconnect.Event{At: second(11), Step: reconnect.Joined, Session: "s2"})
		lost := reconnect.Event{At: second(11), Step: reconnect.Dropped, Session: "s2", Fault: string(kind)}
		seen.reports = found(reconnect.FoundNoRecovery, lost)
		assert.Equal(t, verdict, judge(Part{Want: Answer}, seen, nil).Verdict(), kind)
	}
}

func TestAPassShowsNoBugThatItExcused(t *testing.T) {
	seen := cameBack()
	seen.restarted, seen.reports = true, found(reconnect.FoundDuplicateSession)
	result := judge(Part{Want: Answer}, seen, nil)
	assert.Equal(t, Pass, result.Verdict())
	assert.Empty(t, result.Reports[0].Findings)
	assert.Len(t, seen.reports[0].Findings, 1, "the evidence is judged again at each look")
}

func TestMessagesAreCountedAcrossTwoDrops(t *testing.T) {
	for _, row := range []struct {
		seqs     [3]int64 // beside the counts 90, 130 and 600
		standing reconnect.Standing
		finding  reconnect.FindingName
	}{
		{[3]int64{90, 130, 600}, reconnect.Kept, ""},
		{[3]int64{90, 134, 600}, reconnect.Kept, ""},
		{[3]int64{90, 134, 604}, reconnect.Broken, reconnect.FoundMessagesLost},
		{[3]int64{90, 127, 597}, reconnect.Broken, reconnect.FoundMessagesDoubled},
		{[3]int64{90, 2, 472}, reconnect.Unproven, ""},
	} {
		seen := cameBack()
		for i := range seen.said {
			seen.said[i].By, seen.said[i].Seq = reconnect.ByClient, &row.seqs[i]
		}
		seen.reports = []reconnect.Report{{Promises: reconnect.Promises{Delivered: reconnect.Unproven}}}
		result := judge(Part{Want: Resumption}, seen, nil)
		assert.Equal(t, row.standing, result.Promises.Delivered, row.seqs)
		assert.Equal(t, row.finding != "", result.Has(row.finding), row.seqs)
	}
}
