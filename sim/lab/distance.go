package lab

import (
	"cmp"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// distance is how far a replay is from the original, weightiest part first.
type distance struct {
	findings int // that only one of the two has; a bug that the replay lacks counts twice
	causes   int // shared findings whose cause differs
	outcome  int // 1 if they end differently
}

// between measures a replay, which is nil if the faults caused no drop.
func between(original reconnect.Report, replay *reconnect.Report) distance {
	if replay == nil {
		return distance{findings: len(original.Findings) + 1, outcome: 1}
	}
	d := distance{findings: len(original.Findings) + len(replay.Findings)}
	for _, finding := range original.Findings {
		if has(replay, finding.Name) {
			d.findings -= 2
			if causeOf(replay, finding.Name) != causeOf(&original, finding.Name) {
				d.causes++
			}
		} else if finding.Class == reconnect.ClassBug {
			d.findings++
		}
	}
	if original.Outcome == reconnect.OutcomeReturned && replay.Outcome == reconnect.OutcomeResumed {
		return d // a resume is one way to have returned
	}
	if original.Outcome != reconnect.OutcomeUnknown && (original.Outcome != replay.Outcome || original.Reason != replay.Reason && original.Reason != "") {
		d.outcome = 1
		if len(original.Findings) == 0 {
			d.findings++ // with no findings to match, the outcome is all there is
		}
	}
	return d
}

func (d distance) same() bool { return d.findings == 0 && d.causes == 0 }

func (d distance) less(other distance) bool {
	return cmp.Or(d.findings-other.findings, d.causes-other.causes, d.outcome-other.outcome) < 0
}

// blank reports whether a report has nothing that a replay could match.
func blank(report reconnect.Report) bool {
	return report.Outcome == reconnect.OutcomeUnknown && len(report.Findings) == 0
}

// cause tells apart the forms of one finding.
type cause struct {
	fix, assertion string
	sender         reconnect.Witness
}

// causeOf is zero if the report lacks the finding.
func causeOf(report *reconnect.Report, name reconnect.FindingName) cause {
	finding := find(report, name)
	if name == reconnect.FoundRefusedWhileHeld || name == reconnect.FoundRestoreUnfinished {
		finding.Fix = "" // it depends on nodes, and on which end's timeout is shorter; the model has one of each
	}
	return cause{fix: finding.Fix, assertion: finding.Evidence.What, sender: finding.Evidence.From}
}

// find is zero if the report lacks the finding.
func find(report *reconnect.Report, name reconnect.FindingName) reconnect.Finding {
	if i := slices.Index(namesOf(report), name); i >= 0 {
		return report.Findings[i]
	}
	return reconnect.Finding{}
}

func has(report *reconnect.Report, name reconnect.FindingName) bool {
	return slices.Contains(namesOf(report), name)
}

func namesOf(report *reconnect.Report) []reconnect.FindingName {
	names := []reconnect.FindingName{}
	if report != nil {
		for _, finding := range report.Findings {
			names = append(names, finding.Name)
		}
	}
	return names
}
