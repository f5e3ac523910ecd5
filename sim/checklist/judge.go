package checklist

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

const printPlaying = `Have the client print REJOIN playing {"slot": "NAME"} each time an action of its player takes effect.`

// judgment is the verdict on one player, in the making.
type judgment struct {
	observed
	Result
	part       Part
	otherSlots []string // of the other players in the match
}

// judge says what was proved of one player. Findings come first; what the check
// itself saw adds only what they do not already say.
func judge(part Part, seen observed, otherSlots []string) Result {
	j := &judgment{observed: seen, part: part, otherSlots: otherSlots}
	j.takeReports()
	if !j.Has(reconnect.FoundGameAssertion) {
		failAssertions(&j.Result, "The game", j.said)
	}
	j.judgeSessions()
	if j.faultWasWhole() {
		j.judgeEnd()
	}
	j.judgeDelivery()
	j.judgePromises()
	return j.Result
}

// takeReports fails by the reports' bugs, and takes those that are excused out of the reports.
func (j *judgment) takeReports() {
	for _, report := range j.reports {
		findings := report.Findings
		report.Findings = make([]reconnect.Finding, 0, len(findings))
		for _, finding := range findings {
			isBug := finding.Class == reconnect.ClassBug
			if isBug && j.excuses(report, finding.Name) {
				if promise := diagnose.PromiseOf(finding.Name); promise != "" {
					report.Promises.Set(promise, reconnect.Unproven)
				}
				continue
			}
			report.Findings = append(report.Findings, finding)
			if isBug {
				j.fail(finding.Name, "%s", finding.Summary)
			}
		}
		j.addPromises(report.Promises)
		j.Reports = append(j.Reports, report)
	}
}

// inAnothersSlot reports whether a player who was owed their own slot now plays in someone else's.
func (j *judgment) inAnothersSlot() bool {
	slot := j.said.since(j.upAt).slot()
	return j.part.Want == Resumption && slot != "" && slot != j.said.before(j.began).slot() &&
		slices.Contains(j.otherSlots, slot)
}

// excuses reports whether the check knows something that its report does not, by which a finding proves no bug.
func (j *judgment) excuses(report reconnect.Report, finding reconnect.FindingName) bool {
	switch {
	case j.restarted: // whether a slot survives that is the game's own choice
		return finding != reconnect.FoundGameAssertion && finding != reconnect.FoundFrozenAfterResume &&
			finding != reconnect.FoundTakeoverLoop
	case finding == reconnect.FoundNoRecovery && j.inAnothersSlot() && j.playing(): // judgeEnd names that
		return true
	case finding == reconnect.FoundNoRecovery: // the client never heard of a new slot whose welcome was lost
		lost := said(report.Timeline).last(reconnect.Dropped)
		return lost.Fault == string(fault.LoseReply) && slices.ContainsFunc(j.said.since(j.began), func(e reconnect.Event) bool {
			return e.Step == reconnect.Joined && e.Session == lost.Session
		})
	default:
		return false
	}
}

// judgePromises holds a case to the promises that it names, which a finding of any class may break.
func (j *judgment) judgePromises() {
	for _, promise := range j.part.Promises {
		for _, report := range j.Reports {
			for _, finding := range report.Findings {
				if diagnose.PromiseOf(finding.Name) == promise && report.Promises.Of(promise) == reconnect.Broken {
					j.fail(finding.Name, "%s", finding.Summary)
				}
			}
		}
		if len(j.Failures) == 0 && j.Promises.Of(promise) != reconnect.Kept {
			j.doubt("The promise %s was not shown to be kept. %s", promise, j.toProve(promise))
		}
	}
}

func failAssertions(result *Result, whose string, words said) {
	const shown = 5
	before := len(result.Failures)
	for _, event := range words.steps(reconnect.Failed) {
		if len(result.Failures) < before+shown {
			result.fail(reconnect.FoundGameAssertion, "%s's own assertion failed: %q.", whose, event.What)
		}
	}
}

// failUnlessExplained fails, unless a bug has been found that costs the slot or breaks the same promise.
func (j *judgment) failUnlessExplained(finding reconnect.FindingName, format string, args ...any) {
	promises := []reconnect.Promise{reconnect.PromiseHeld, reconnect.PromiseAdmitted, diagnose.PromiseOf(finding)}
	if !slices.ContainsFunc(j.Failures, func(f Failure) bool {
		return f.Finding != reconnect.FoundGameAssertion && slices.Contains(promises, diagnose.PromiseOf(f.Finding))
	}) {
		j.fail(finding, format, args...)
	}
}

// keep records a promise that the check saw kept, where no report says otherwise.
func (j *judgment) keep(promise reconnect.Promise) {
	if j.Promises.Of(promise) != reconnect.Broken {
		j.Promises.Set(promise, reconnect.Kept)
	}
}

func (j *judgment) judgeSessions() {
	if j.oldSessionOpen() && j.link.Playing && !j.Has(reconnect.FoundDuplicateSession) && !j.link.Reported {
		j.fail(reconnect.FoundDuplicateSession,
			"The server still had the old session open after %s.", spell(j.now.Sub(j.began)))
	}
	j.judgeSlotKept()
	if !j.redropped.IsZero() && j.ending == nil && !j.endedByTheGame() {
		j.failUnlessExplained(reconnect.FoundLiveSessionKilled,
			"The player was dropped again, with no fault, %s after their network came back.", spell(j.redropped.Sub(j.upAt)))
	}
}

// judgeSlotKept catches a slot that the player got back, and then lost with no fault.
func (j *judgment) judgeSlotKept() {
	own, since := j.said.before(j.began).slot(), j.said.since(later(j.upAt, j.firstAttempt()))
	lost := slices.IndexFunc(since, func(e reconnect.Event) bool {
		return e.Step == reconnect.Playing && e.Slot != "" && e.Slot != own
	})
	if own != "" && lost > 0 && since[:lost].slot() == own && !j.Has(reconnect.FoundSlotReleasedEarly) && !j.restarted {
		j.fail(reconnect.FoundSlotReleasedEarly, "The player was back in %q, and lost it %s after the drop. "+
			"Look for a timer that the resume leaves running.", own, spell(since[lost].At.Sub(j.began)))
	}
}

// endedByTheGame reports whether the player's match ended.
func (j *judgment) endedByTheGame() bool {
	reasons := []reconnect.Reason{reconnect.MatchEnded, reconnect.HostLeft}
	return slices.Contains(reasons, j.lastDrop().Reason.Meaning()) ||
		slices.Contains(reasons, j.said.last(reconnect.Closed, reconnect.Released).Reason.Meaning())
}

// faultWasWhole reports whether the check got to test what it is for.
func (j *judgment) faultWasWhole() bool {
	dropped := j.lastDrop().Outcome != "" || j.link.Dropped || j.link.Attempts > j.attemptsBefore
	waitsForEither := slices.ContainsFunc(j.part.Steps, func(s Step) bool { return s.From == EitherGivesUp })
	switch {
	case j.unnoticed && waitsForEither && !j.game.Datagrams:
		j.fail(reconnect.FoundLateDetection,
			"Neither end noticed in %s that nothing was getting through.", spell(longestTimeout))
	case j.unnoticed && j.game.Datagrams:
		j.doubt("The server reported no end of the silent session in %s. "+
			"Have it report held or closed when a link times out.",
			spell(longestTimeout))
	case j.unnoticed && j.playing():
		j.doubt("No drop happened: the server kept the frozen client's link for %s. Give the server a heartbeat timeout.",
			spell(longestTimeout))
	case !dropped && !j.part.Rideable && j.playing():
		j.doubt("No drop happened: the link lived through the fault. " +
			"Make the fault longer than the game's heartbeat timeout.")
	case j.link.Pending && j.playing() && len(j.Failures) == 0 && (j.oldSessionOpen() || !j.part.has(fault.LateClose)):
		j.doubt("The second half of the fault never fired, because the tap did not see the resume on the wire. " +
			"Name the protocol, or describe it in a format file.")
		j.judgeEnd()
	default:
		return true
	}
	return false
}
