package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// gaveUpEarly: the client stopped trying while its slot was still there.
var gaveUpEarly = rule{
	Rule: Rule{
		Name: reconnect.FoundGaveUpEarly, Class: reconnect.ClassTuning, Promise: reconnect.PromiseRetried,
		Title: "Client gave up early",
	},
	needs: seenGiveUp | seenHold,
	check: findGaveUpEarly,
}

func findGaveUpEarly(d *drop) {
	for _, gaveUp := range d.GiveUps {
		s, tries, told := d.Old, 0, false
		for _, attempt := range d.Returns {
			switch reason := attempt.Refused.Why(); {
			case !attempt.Arrival().Before(gaveUp):
			case attempt.Opened != nil && attempt.Refused == nil:
				s, tries, told = attempt, 0, false
			default:
				// A client that is told that its token or its slot is no good is right to stop.
				tries, told = tries+1, reason.GoodCause() || blamesToken(reason) || reason == reconnect.GraceExpired
			}
		}
		if told || !d.waitingAt(s, gaveUp) {
			continue
		}
		fix := "Keep retrying, with a growing and jittered wait, for as long as the server holds the slot."
		effort := "after " + counted(tries, "attempt")
		if tries == 0 {
			fix = "Have the client reconnect by itself after any close that the player did not ask for, " +
				"for as long as the server holds the slot."
			effort = "and never tried at all, as far as the timeline shows"
		}
		left := positive(new(d.GraceLeft(s, gaveUp)))
		if gaveUp.Before(s.Held()) {
			left = positive(new(s.Grace(d.Policy)))
		}
		evidence := d.found(gaveUp, fix, "The client gave up while its slot was held%s, %s.",
			clause(", with %s of grace left", left), effort)
		evidence.Early, evidence.Count = left, tries
		return
	}
}

// waitingAt reports whether a lost session's slot was waiting for its player at a step.
func (d *drop) waitingAt(s *timeline.Session, step *timeline.Entry) bool {
	if s.Ended.Why().GoodCause() && s.Held() == nil && !timeline.Over(step, s.Ended, timeline.Echo) {
		return false
	}
	if s.Ended != nil && s.Ended.FromServer() || s.Held() != nil || s.Released != nil {
		return d.HeldAt(s, step) || s.Released == nil && timeline.Precedes(step, s.Held())
	}
	// With no word from the server, the stated grace period cannot have begun before the drop.
	away := timeline.Elapsed(s.Loss(), step)
	return away != nil && timeline.PastGrace(*away, 0, d.Policy.Grace) < 0 && d.Policy.Grace > 0
}
