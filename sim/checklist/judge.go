package checklist

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// last is the report of the player's latest drop, or the zero Report.
func (t *trial) last() reconnect.Report {
	for _, report := range slices.Backward(t.result.Reports) {
		if report.Outcome != reconnect.OutcomeNoDrop {
			return report
		}
	}
	return reconnect.Report{}
}

func (t *trial) bugs() []reconnect.Finding {
	var bugs []reconnect.Finding
	for _, report := range t.result.Reports {
		for _, finding := range report.Findings {
			if finding.Class == reconnect.ClassBug {
				bugs = append(bugs, finding)
			}
		}
	}
	return bugs
}

// judge fails a check for each bug, and otherwise for the first thing amiss.
func (t *trial) judge() {
	for _, bug := range t.bugs() {
		t.result.fail("%s: %s", bug.Name, bug.Summary)
	}
	if len(t.result.Failures) > 0 {
		return
	}
	last, standing := t.last(), t.standing()
	turnedAway := last.Outcome == reconnect.OutcomeRefused || last.Outcome == reconnect.OutcomeStartedOver
	switch lost := !t.playing() && !turnedAway; {
	case lost && !standing.Dropped:
		t.result.fail("Traffic did not flow again after the fault.")
	case lost && standing.Attempts == t.attempts:
		t.result.fail("The client never retried after the drop%s.", t.exitClause())
	case lost:
		t.result.fail("The client retried, but did not get back into the game%s.", t.exitClause())
	case t.haunted():
		t.result.fail("The server still counted the old session after %s.", reconnect.MillisOf(longestTimeout))
	case t.check.Want == Resumption && last.Outcome == reconnect.OutcomeRefused:
		t.result.fail("The resume was refused (%s).", last.Reason)
	case t.check.Want == Resumption && turnedAway:
		t.result.fail("The player came back and was treated as new.")
	case t.check.Want == LostSlot && !turnedAway:
		t.result.fail("The player kept their slot past the grace period of %s, so the server's own must be longer.", t.Tap.Grace())
	}
}

func (t *trial) exitClause() string {
	if isClosed(t.Exited) {
		return ", and exited"
	}
	return " within " + reconnect.MillisOf(t.Patience).String()
}
