package lab

import (
	"cmp"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// distance is how far a replay is from the original, weightiest part first.
type distance struct {
	findings int // that only one of the two has
	outcome  int // 1 if they end differently
	causes   int // shared findings whose fix, and so whose cause, differs
}

// between measures a replay, which is nil if the faults caused no drop.
func between(original reconnect.Report, replay *reconnect.Report) distance {
	if replay == nil {
		return distance{findings: len(original.Findings) + 1, outcome: 1}
	}
	d := distance{findings: len(original.Findings) + len(replay.Findings)}
	for _, finding := range original.Findings {
		if i := slices.Index(namesOf(replay), finding.Name); i >= 0 {
			d.findings -= 2
			if replay.Findings[i].Fix != finding.Fix {
				d.causes++
			}
		}
	}
	if original.Outcome != reconnect.OutcomeUnknown && (original.Outcome != replay.Outcome || original.Reason != replay.Reason && original.Reason != "") {
		d.outcome = 1
		if len(original.Findings) == 0 {
			d.findings++ // with no findings to match, the outcome is all there is
		}
	}
	return d
}

func (d distance) same() bool { return d.findings == 0 }

func (d distance) less(other distance) bool {
	return cmp.Or(d.findings-other.findings, d.outcome-other.outcome, d.causes-other.causes) < 0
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
