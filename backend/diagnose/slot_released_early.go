package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// slotReleasedEarly: the slot was given up under an open session, or with grace
// to spare, for no good cause.
var slotReleasedEarly = rule{
	Rule: Rule{
		Name: reconnect.FoundSlotReleasedEarly, Class: reconnect.ClassBug, Promise: reconnect.PromiseHeld,
		Title: "Slot released early",
	},
	needs: seenHold | seenRelease | seenGrace,
	check: findSlotReleasedEarly,
}

func findSlotReleasedEarly(d *drop) {
	for _, s := range d.Sessions {
		if s.Released == nil || d.Excused(s.Released) || s.Ended.Why().Final() && !s.ReleasedWhileOpen() {
			continue
		}
		if s.ReleasedWhileOpen() {
			evidence := d.found(s.Released, d.earlyReleaseFix(s), "The slot was released while %s was open on it.",
				named("live", s))
			if s.Previous != nil {
				evidence.Early = positive(new(d.GraceLeft(s.Previous, s.Released)))
			}
			return
		}
		// A player who may have started afresh may have given the slot up by it.
		left := d.GraceLeft(s, s.Released)
		if left == 0 || s.Next != nil && s.Next.Entrance() == timeline.Unsure && s.Next.Opened.Before(s.Released) {
			continue
		}
		if grace := s.Grace(d.Policy); grace == reconnect.Forever {
			d.found(s.Released, d.earlyReleaseFix(s), "The slot was released after %s, "+
				"though it is to be held until the match ends.",
				*timeline.Elapsed(s.Held(), s.Released))
		} else {
			d.found(s.Released, d.earlyReleaseFix(s), "The slot was released with %s of its %s grace period left.", left,
				grace).Early = &left
		}
		return
	}
}

// earlyReleaseFix speaks of a grace timer only where the release falls when an earlier hold's would have fired.
func (d *drop) earlyReleaseFix(s *timeline.Session) string {
	open := s.ReleasedWhileOpen()
	if open && d.has(reconnect.FoundHeldWhileConnected) {
		return "Start no hold for a session that has been replaced: that hold's timer released the slot."
	}
	for later := s; later.Previous != nil && later.Entrance() == timeline.Resumed; later = later.Previous {
		old := later.Previous
		deadline := old.Deadline(d.Policy)
		if old.Held() != nil && (deadline.IsZero() || deadline.Sub(s.Released.At).Abs() <= timeline.Echo) {
			return "Cancel the grace timer on a resume, and start a new one at each hold."
		}
	}
	if open {
		return "Before releasing a slot, check that no session is open on it."
	}
	if s.Held().Grace > 0 {
		return "Find what else gives up a held slot, such as an idle timer or an empty room's clean-up."
	}
	return "Hold the slot for the whole grace period. If the server's is meant to be shorter, make the policy say so."
}
