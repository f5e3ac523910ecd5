package checklist

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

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
