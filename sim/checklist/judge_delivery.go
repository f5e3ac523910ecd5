package checklist

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// judgeDelivery compares the counts of messages across the whole check. A fault that drops
// the player twice, with no play between, leaves each report a count on one side only.
func (j *judgment) judgeDelivery() {
	entry, _ := j.entry()
	sameSlot := entry == ownSlot && !j.restarted && !j.wasToldSlotGone() && j.upAt.Sub(j.began) < j.game.grace()
	if j.Promises.Delivered != reconnect.Unproven || !sameSlot || !j.playing() {
		return
	}
	const sentence = "Across the whole fault the %s's seq went on by %d, and its count by %d: messages %s."
	for _, by := range []reconnect.Witness{reconnect.ByClient, reconnect.ByServer} {
		switch sent, surplus := j.deliveredTo(by); {
		case surplus < 0:
			j.fail(reconnect.FoundMessagesLost, sentence, by, sent, sent+surplus, "never arrived")
		case surplus > 0:
			j.fail(reconnect.FoundMessagesDoubled, sentence, by, sent, sent+surplus, "took effect twice")
		case sent > 0:
			j.keep(reconnect.PromiseDelivered)
		}
	}
}

// deliveredTo compares one end's last count before the faults with its latest.
// It gives zeros if either is missing, or if the numbers were started afresh.
func (j *judgment) deliveredTo(by reconnect.Witness) (sent, surplus int64) {
	counts := j.said.by(by).where(func(e *reconnect.Event) bool { return e.Seq != nil && e.Count != nil })
	before := counts.index(j.began) - 1
	if before < 0 || len(counts.since(j.upAt)) == 0 {
		return 0, 0
	}
	for i := before + 1; i < len(counts); i++ {
		if *counts[i].Seq < *counts[i-1].Seq || *counts[i].Count < *counts[i-1].Count {
			return 0, 0
		}
	}
	return timeline.CompareCounts(&counts[before], &counts[len(counts)-1])
}
