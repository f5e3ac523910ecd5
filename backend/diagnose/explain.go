package diagnose

import (
	"fmt"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Explain lays a diagnosed report out for a reader. It takes the findings as
// they stand, so it also serves a report whose timeline is no longer kept.
func Explain(report reconnect.Report) Explanation {
	d := readDrop(report)
	e := Explanation{
		Verdict:  d.outcomeSentence(),
		Findings: []TitledFinding{},
		Origin:   d.At,
		Steps:    d.stepRows(),
		Tokens:   d.tokenBars(),
		Gap:      d.gapBar(),
		States:   d.states(),
		Missing:  d.missing(),
	}
	for _, finding := range d.Findings {
		e.Findings = append(e.Findings, TitledFinding{Title: Title(finding.Name), Finding: finding})
	}
	if len(d.Findings) > 0 {
		gravest := d.Findings[0]
		e.Verdict, e.Fix, e.Class = gravest.Summary, gravest.Fix, gravest.Class
	}
	axis := d.axis()
	e.From, e.To, e.Sessions = axis.From, axis.To, d.sessionBars(axis)
	return e
}

// outcomeSentence is the verdict on a report with no finding.
func (d *drop) outcomeSentence() string {
	after := clause(" after %s", d.Gap)
	switch d.Outcome {
	case reconnect.OutcomeResumed:
		return fmt.Sprintf("The player resumed%s, and the evidence shows nothing wrong.", after)
	case reconnect.OutcomeRefused:
		return fmt.Sprintf("The player came back%s and was refused%s.", after, because(d.Reason))
	case reconnect.OutcomeStartedOver:
		return fmt.Sprintf("The player came back%s and started over as a new player.", after)
	case reconnect.OutcomeNeverReturned:
		return "The player never came back, and the slot was released."
	case reconnect.OutcomeEnded:
		return fmt.Sprintf("The slot ended before the player could come back%s.", because(d.Reason))
	case reconnect.OutcomeNoDrop:
		return "The player never lost the link: the attempt was another client's."
	default:
		if len(d.Timeline) == 0 {
			return "This report has no timeline, so it does not show how the drop ended."
		}
		return "The evidence stops before the drop had an outcome."
	}
}

// missing lists the evidence that this drop would have produced but the report
// lacks, with the findings that could not be judged for want of it.
func (d *drop) missing() []Missing {
	resumed := d.Outcome == reconnect.OutcomeResumed
	cameBack := resumed || d.Outcome == reconnect.OutcomeRefused
	dropped := d.Outcome != reconnect.OutcomeNoDrop && d.Outcome != reconnect.OutcomeEnded
	held := dropped && (d.old.Ended == nil || d.old.Held() != nil)
	due := (seenOpening | seenEnd | seenDrop | seenGrace).when(dropped) |
		seenHold.when(held) |
		seenAttempt.when(cameBack) |
		seenRefusal.when(d.Outcome == reconnect.OutcomeRefused) |
		seenSync.when(d.Reason == reconnect.TokenUsed && dropped) |
		seenRelease.when(d.Reason == reconnect.GraceExpired && dropped) |
		(seenRestoredState | seenExpected).when(resumed) |
		seenHeldState.when(resumed && held)
	seen := SeenInReport(&d.Report)
	due |= seenClientState.when(resumed && seen&seenExpected == 0)

	missing := []Missing{}
	for _, kind := range (due &^ seen).each() {
		var settles []Rule
		for _, rule := range rules() {
			proven := slices.ContainsFunc(d.Findings, func(f reconnect.Finding) bool { return f.Name == rule.Name })
			if rule.needs&kind != 0 && !proven {
				settles = append(settles, rule.Rule)
			}
		}
		if len(settles) > 0 {
			missing = append(missing, Missing{Send: kind.howToSend(), Settles: settles})
		}
	}
	return missing
}
