package lab

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Ending is how a drop ended.
type Ending struct {
	Outcome  reconnect.Outcome       `json:"outcome"`
	Reason   reconnect.Reason        `json:"reason,omitempty"`
	Findings []reconnect.FindingName `json:"findings"`
	Bug      bool                    `json:"bug" doc:"One of the findings is of class bug."`
}

// endingOf takes nil for a player who never lost the link.
func endingOf(report *reconnect.Report) Ending {
	ending := Ending{Outcome: reconnect.OutcomeNoDrop, Findings: namesOf(report)}
	if report != nil {
		ending.Outcome, ending.Reason = report.Outcome, report.Reason
		ending.Bug = reconnect.HasClass(report.Findings, reconnect.ClassBug)
	}
	return ending
}

// SharedEnding is an ending with the players who met it.
type SharedEnding struct {
	Ending
	Players []string `json:"players"`
}

// Endings lists each way in which a run's drops ended, the worst first.
func Endings(reports []reconnect.Report) []SharedEnding {
	endings := []SharedEnding{}
	for _, report := range WorstFirst(reports) {
		ending := endingOf(&report)
		i := slices.IndexFunc(endings, func(known SharedEnding) bool {
			return known.Outcome == ending.Outcome && known.Reason == ending.Reason && slices.Equal(known.Findings, ending.Findings)
		})
		if i < 0 {
			endings = append(endings, SharedEnding{Ending: ending, Players: []string{report.Player}})
		} else if !slices.Contains(endings[i].Players, report.Player) {
			endings[i].Players = append(endings[i].Players, report.Player)
		}
	}
	return endings
}

// WorstFirst sorts a copy of some reports: bugs, then lost players, then resumes, then other clients' attempts.
func WorstFirst(reports []reconnect.Report) []reconnect.Report {
	rank := func(report *reconnect.Report) int {
		switch {
		case reconnect.HasClass(report.Findings, reconnect.ClassBug):
			return 0
		case report.Outcome == reconnect.OutcomeNoDrop:
			return 4
		case report.Outcome != reconnect.OutcomeResumed:
			return 1
		case len(report.Findings) > 0:
			return 2
		default:
			return 3
		}
	}
	return slices.SortedStableFunc(slices.Values(reports), func(a, b reconnect.Report) int { return rank(&a) - rank(&b) })
}
