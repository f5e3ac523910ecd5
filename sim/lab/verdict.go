package lab

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/session"
)

// verdict says in a sentence or two what the trials showed.
func verdict(original reconnect.Report, found Reproduction) string {
	correct, bugs := found.Trials[0], found.Bugs
	switch {
	case !found.Reproduced:
		return fmt.Sprintf("Not reproduced: neither the correct server nor any planted bug gives %s. With the same faults, the correct server %s.",
			describeOriginal(original), describe(correct))
	case len(bugs) == 0:
		return fmt.Sprintf("Reproduced on the correct server, with no bug planted: it %s.", describe(correct))
	}
	those := "that mistake"
	if len(bugs) > 1 {
		those = "those mistakes"
	}
	text := fmt.Sprintf("Reproduced on the model server when it %s; without %s it %s.", mistakesOf(bugs), those, describe(correct))
	for _, trial := range found.Trials[1:] {
		if trial.Same && !slices.Equal(trial.Bugs, bugs) && !correct.Same {
			text += fmt.Sprintf(" The findings are the same when it %s.", mistakesOf(trial.Bugs))
		}
	}
	return text
}

func mistakesOf(bugs []session.Bug) string {
	var descriptions []string
	for _, mistake := range session.Mistakes() {
		if slices.Contains(bugs, mistake.Bug) {
			descriptions = append(descriptions, mistake.Description)
		}
	}
	return strings.Join(descriptions, " and ")
}

// describe completes "the server ...".
func describe(trial Trial) string {
	var text string
	switch trial.Outcome {
	case reconnect.OutcomeResumed:
		if len(trial.Findings) == 0 {
			return "resumes cleanly"
		}
		text = "resumes"
	case reconnect.OutcomeRefused:
		text = fmt.Sprintf("refuses the return as %s", trial.Reason)
	case reconnect.OutcomeStartedOver:
		text = "treats the player as new"
	case reconnect.OutcomeNeverReturned:
		text = "gives up the slot with no attempt to return"
	case reconnect.OutcomeEnded:
		text = fmt.Sprintf("ends the player's session as %s", trial.Reason)
	default:
		text = "keeps the player connected"
	}
	if len(trial.Findings) > 0 {
		text += ", with " + listFindings(trial.Findings)
	}
	return text
}

func describeOriginal(original reconnect.Report) string {
	if len(original.Findings) == 0 {
		return "the outcome " + string(original.Outcome) + " with no finding"
	}
	return "just " + listFindings(namesOf(&original))
}

func listFindings(names []reconnect.FindingName) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	if len(words) == 1 {
		return "the finding " + words[0]
	}
	return "the findings " + strings.Join(words, " and ")
}
