// Package explain lays a diagnosed report out for people: its verdict, promises,
// lanes and tables. It concludes nothing itself.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// drop is a diagnosed report being laid out.
type drop struct{ *timeline.Drop }

// Report lays a diagnosed report out for a reader. It takes the findings and promises
// as they stand, so it also serves a report whose timeline is no longer kept.
func Report(report reconnect.Report) Explanation {
	d := drop{timeline.ReadDrop(report)}
	d.Summary = report.Summary
	e := Explanation{
		Verdict:  d.outcomeSentence() + d.promiseSentence(),
		Findings: []TitledFinding{},
		Promises: d.promiseRows(),
		Origin:   d.At,
		Steps:    d.stepRows(),
		Tokens:   d.tokenBars(),
		Gap:      d.gapBar(),
		States:   d.states(),
	}
	for _, finding := range d.Findings {
		e.Findings = append(e.Findings, TitledFinding{Title: diagnose.Title(finding.Name), Finding: finding})
	}
	if len(d.Findings) > 0 {
		gravest := d.Findings[0]
		e.Verdict, e.Fix, e.Class = gravest.Summary, gravest.Fix, gravest.Class
	}
	axis := d.axis()
	e.From, e.To, e.Sessions = axis.From, axis.To, d.sessionBars(axis)
	return e
}

// outcomeSentence begins the verdict on a report with no finding.
func (d drop) outcomeSentence() string {
	after := ""
	if d.Gap != nil {
		after = " after " + d.Gap.String()
	}
	switch d.Outcome {
	case reconnect.OutcomeResumed:
		return fmt.Sprintf("The player resumed%s.", after)
	case reconnect.OutcomeReturned:
		return fmt.Sprintf("The player came back%s. The evidence cannot tell a resume from a fresh start.", after)
	case reconnect.OutcomeStuck:
		return fmt.Sprintf("The player was let back in%s and never got to play.", after)
	case reconnect.OutcomeRefused:
		return fmt.Sprintf("The player came back%s and was refused%s.", after, because(d.Reason))
	case reconnect.OutcomeStartedOver:
		return fmt.Sprintf("The player came back%s and started over as a new player.", after)
	case reconnect.OutcomeNeverReturned:
		if d.LastHolder() != d.Old {
			return fmt.Sprintf("The player came back%s, was gone again before catching up, and the slot was released.", after)
		}
		return "No attempt of the player is shown to have reached the server, and the slot was released."
	case reconnect.OutcomeEnded:
		return fmt.Sprintf("The slot ended before the player was back in play%s.", because(d.Reason))
	case reconnect.OutcomeNoDrop:
		return "The player never lost the link: the attempt was another client's."
	default:
		if len(d.Timeline) == 0 {
			return "This report has no timeline, so it does not show how the drop ended."
		}
		return "The evidence stops before the drop had an outcome."
	}
}

// promiseSentence ends that verdict by saying what was not shown.
func (d drop) promiseSentence() string {
	var unproven []string
	for _, promise := range d.Promises.With(reconnect.Unproven) {
		unproven = append(unproven, strings.ReplaceAll(string(promise), "_", " "))
	}
	switch anyKept := d.Promises.With(reconnect.Kept) != nil; {
	case d.Promises == reconnect.Promises{}:
		return ""
	case unproven == nil:
		return " Every promise that applies was kept."
	case !anyKept:
		return " No promise is shown to be kept or broken."
	default:
		return " Not shown: " + strings.Join(unproven, ", ") + "."
	}
}

func (d drop) promiseRows() []PromiseRow {
	rows := []PromiseRow{}
	for _, promise := range diagnose.Promises() {
		row := PromiseRow{Promise: promise, Standing: d.Promises.Of(promise.Name)}
		if row.Standing == "" {
			continue
		}
		// A capture had a timeline, so without it there is no telling what was not sent.
		if d.Kind != reconnect.Capture || len(d.Timeline) > 0 {
			row.Send = diagnose.ToProve(d.Report, promise.Name)
		}
		for _, finding := range d.Findings {
			if title := diagnose.Title(finding.Name); diagnose.PromiseOf(finding.Name) == promise.Name &&
				!slices.Contains(row.BrokenBy, title) {
				row.BrokenBy = append(row.BrokenBy, title)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func orZero(figure *reconnect.Millis) reconnect.Millis {
	if figure == nil {
		return 0
	}
	return *figure
}
