package checklist

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// entry is what a player who came back was given.
type entry int

const (
	unknownSlot entry = iota
	ownSlot
	otherSlot
)

// entry goes by the game's own word, and failing that by the report.
func (j *judgment) entry() (_ entry, because string) {
	before, after := j.said.before(j.began).slot(), j.said.since(j.upAt).slot()
	last := j.lastDrop()
	switch {
	case before != "" && after != "" && before != after:
		return otherSlot, fmt.Sprintf("they played in %q, and came back to %q", before, after)
	case j.said.since(j.began).has(reconnect.Joined):
		return otherSlot, "the game says that they joined anew"
	case before != "" && before == after && (j.part.Want != LostSlot || !j.wasToldSlotGone()):
		return ownSlot, fmt.Sprintf("they played in %q before and after", before)
	case j.part.Want == LostSlot && j.wasToldSlotGone():
		return otherSlot, "they were treated as new"
	case last.Outcome == reconnect.OutcomeResumed:
		return ownSlot, "the server took their resume"
	case last.Outcome == reconnect.OutcomeStartedOver || last.Outcome == reconnect.OutcomeRefused:
		return otherSlot, "they were treated as new"
	default:
		return unknownSlot, ""
	}
}

// judgeEnd says whether the player reached the end that the check wants.
func (j *judgment) judgeEnd() {
	if !j.playing() {
		j.judgeAbsence()
		return
	}
	if j.printsPlaying() {
		j.keep(reconnect.PromisePlaying)
	}
	j.Promises.Playing = cmp.Or(j.Promises.Playing, reconnect.Unproven)
	switch entry, because := j.entry(); {
	case j.part.Want == Answer && !j.printsPlaying() && j.game.Datagrams && entry == unknownSlot:
		j.doubt("Datagrams flow again, which does not show that the player is in the game. %s", printPlaying)
	case j.part.Want == Answer:
		j.prove("The player got back into the game.")
	case entry == unknownSlot:
		j.doubt("The player came back, and nothing shows whether to their own slot or to a new one. %s", j.toShowSlot())
	case j.part.Want == Resumption && entry == ownSlot:
		j.keep(reconnect.PromiseAdmitted)
		j.prove("The player kept their slot: %s.", because)
	case j.inAnothersSlot():
		j.failUnlessExplained(reconnect.FoundWrongSlot, "The player was given another's slot: %s.", because)
	case j.part.Want == Resumption && j.cameTooLate():
		j.failTooLate()
	case j.part.Want == Resumption && j.wasRefused():
		j.failUnlessExplained(reconnect.FoundRefusedWhileHeld,
			"The player's resume was refused inside the grace period: %s.", because)
	case j.part.Want == Resumption:
		j.failUnlessExplained(reconnect.FoundNoRecovery, "The player lost their slot inside the grace period: %s.", because)
	case entry == ownSlot && j.countedAfresh():
		j.doubt("The slot has the same name as before, but its count began again. " +
			"Name a slot so that a fresh start gets another name.")
	case entry == ownSlot:
		j.failUnlessExplained(reconnect.FoundSlotLeaked,
			"The player still had their slot after %s away, though the grace period is %s: %s.",
			spell(j.upAt.Sub(j.began)), j.game.Terms.Grace, because)
	default:
		j.proveGone(because)
	}
}

// wasToldSlotGone reports whether the server turned the player away or released their
// slot. A fresh start may then have been given the old slot's name.
func (j *judgment) wasToldSlotGone() bool {
	return j.wasRefused() || j.said.since(j.began).has(reconnect.Released)
}

func (j *judgment) wasRefused() bool {
	return j.said.since(j.began).has(reconnect.Refused) || slices.ContainsFunc(j.reports, func(report reconnect.Report) bool {
		return said(report.Timeline).since(j.upAt).has(reconnect.Refused)
	})
}

// firstAttempt is when the client first got through to the server again, or zero.
func (j *judgment) firstAttempt() (at time.Time) {
	for _, report := range slices.Backward(j.reports) {
		if attempts := said(report.Timeline).since(j.upAt).steps(reconnect.Attempted); attempts != nil {
			at = attempts[0].At
		}
	}
	return at
}

// cameTooLate reports whether the grace period may have been over before the client tried to return.
func (j *judgment) cameTooLate() bool {
	heldAt := j.began
	if len(j.reports) > 0 {
		heldAt = later(heldAt, said(j.reports[0].Timeline).before(j.firstAttempt()).last(reconnect.Held).At)
	}
	return j.firstAttempt().Sub(heldAt) > j.game.grace()
}

func (j *judgment) failTooLate() {
	j.failUnlessExplained(reconnect.FoundGraceExpired,
		"The client first tried to return %s after the fault was over, by when its slot was gone.",
		spell(j.firstAttempt().Sub(j.upAt)))
}

func (j *judgment) toShowSlot() string {
	if j.printsPlaying() && j.said.before(j.began).slot() == "" && j.said.slot() != "" {
		return "The client first named its slot after the fault: raise settle."
	}
	return printPlaying
}

// countedAfresh reports whether the client's count of messages went back.
func (j *judgment) countedAfresh() bool {
	before := j.said.before(j.began).last(reconnect.Playing).Count
	return before != nil && slices.ContainsFunc(j.said.since(j.upAt), func(e reconnect.Event) bool {
		return e.Step == reconnect.Playing && e.Count != nil && *e.Count < *before
	})
}

// judgeAbsence is for a player who is not in the game at the end.
func (j *judgment) judgeAbsence() {
	last := j.lastDrop()
	wasBack := !j.redropped.IsZero() || j.said.since(j.upAt).has(reconnect.Playing)
	refused := last.Outcome == reconnect.OutcomeRefused || j.said.since(j.began).has(reconnect.Refused)
	owed := j.part.Want == Resumption || j.part.Want == Answer && !j.restarted && j.upAt.Sub(j.began) < j.game.grace()
	switch {
	case j.endedByTheGame():
		j.doubt("The match ended before the check did. Make it last until the client is stopped.")
	case wasBack && j.ending != nil && j.ending.Success():
		j.doubt("The client exited before the server's timers had passed. Keep it playing until it is stopped.")
	case wasBack && j.ending != nil:
		j.failUnlessExplained(reconnect.FoundUnexplained, "The client ended with %s after it was back.", j.ending)
	case j.stalledFor() >= stallAfter && !refused && !j.quit() && (owed || wasBack):
		j.failUnlessExplained(reconnect.FoundFrozenAfterResume,
			"The player's link was up, and the game showed no playing for %s.", spell(j.stalledFor()))
	case refused && j.part.Want == Resumption && j.cameTooLate():
		j.failTooLate()
	case refused && j.part.Want == Resumption:
		j.failUnlessExplained(reconnect.FoundRefusedWhileHeld,
			"The resume was refused (%s).", cmp.Or(last.Reason, "no reason given"))
	case refused && j.part.Want == LostSlot:
		j.proveGone("the player was turned away")
	case refused:
		j.prove("The player was turned away.")
	case owed:
		j.failToReturn()
	default:
		j.judgeExcusedAbsence()
	}
}

func (j *judgment) failToReturn() {
	how := "within " + spell(j.patience).String()
	if j.ending != nil {
		how = fmt.Sprintf("before it ended with %s", j.ending)
	} else if j.quit() {
		how = "before it gave up"
	}
	switch {
	case j.link.Attempts == j.attemptsBefore:
		j.failUnlessExplained(reconnect.FoundGaveUpEarly, "The client never tried to reconnect %s.", how)
	case j.quit():
		j.failUnlessExplained(reconnect.FoundGaveUpEarly, "The client retried, but was not back in the game %s.", how)
	default:
		j.failUnlessExplained(reconnect.FoundUnexplained, "The client retried, but was not back in the game %s.", how)
	}
}

// judgeExcusedAbsence is for a player who has no slot to come back to, and whose client may stop trying.
func (j *judgment) judgeExcusedAbsence() {
	last := j.lastDrop()
	entry, because := j.entry()
	released := j.said.since(j.began).by(reconnect.ByServer).has(reconnect.Released)
	switch {
	case j.part.Want == LostSlot && released:
		j.proveGone("the server released it")
	case j.part.Want == LostSlot && entry == otherSlot:
		j.proveGone(because)
	case j.part.Want == LostSlot:
		j.doubt("The client did not get back in, so nothing shows that the slot was gone. " +
			"Have it keep trying past the grace period and print REJOIN refused, or have the server report released.")
	case j.quit() || last.Outcome == reconnect.OutcomeStartedOver && !j.printsPlaying():
		j.prove("The client knew that its slot was gone, and stopped.")
	case j.restarted && j.printsPlaying():
		j.failUnlessExplained(reconnect.FoundUnexplained,
			"The player was left hanging: for %s after the restart "+
				"they did not play, were not turned away and did not give up.",
			spell(j.now.Sub(j.upAt)))
	case j.restarted:
		j.doubt("The client did not come back after the restart. If it tells its player so, have it print REJOIN gave_up.")
	default:
		j.prove("The player was away past the grace period, and was owed nothing.")
	}
}

func (j *judgment) proveGone(because string) {
	j.keep(reconnect.PromiseHeld)
	j.prove("The slot was gone: %s.", because)
}

func (j *judgment) prove(format string, args ...any) {
	j.Proved = append(j.Proved, fmt.Sprintf(format, args...))
}
