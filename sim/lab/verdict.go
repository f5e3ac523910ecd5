package lab

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/session"
)

// verdict says in a few sentences what the servers did. The first of them is
// the correct server's.
func verdict(original reconnect.Report, best *attempt, servers []ServerResult) string {
	correct, nearest := servers[0], best.result()
	switch {
	case blank(original):
		return fmt.Sprintf("Nothing to reproduce: the report has no finding and stops before any outcome. With its faults, the correct server %s.", describe(correct))
	case !nearest.Same:
		return missed(original, best, correct)
	}
	text := reproduced(original, nearest, servers)
	if best.distance.outcome > 0 {
		text += fmt.Sprintf(" The replay ends as %s, but the report as %s.",
			ending(nearest.Outcome, nearest.Reason), ending(original.Outcome, original.Reason))
	}
	return text
}

func reproduced(original reconnect.Report, match ServerResult, servers []ServerResult) string {
	correct := servers[0]
	if broken := original.Promises.With(reconnect.Broken); len(match.Bugs) == 0 && len(broken) > 0 {
		return fmt.Sprintf("Reproduced with no bug planted: this policy on this network breaks %s. The model server %s.",
			listed("promise", broken), describe(correct))
	}
	if len(match.Bugs) == 0 {
		return fmt.Sprintf("Reproduced on the correct server, with no bug planted: it %s.", describe(correct))
	}
	those := "that mistake"
	if len(match.Bugs) > 1 {
		those = "those mistakes"
	}
	sentences := []string{fmt.Sprintf("Reproduced on the model server when it %s; without %s it %s.", mistakesOf(match.Bugs), those, describe(correct))}
	for _, result := range servers[1:] {
		if result.Same && !slices.Equal(result.Bugs, match.Bugs) && !correct.Same {
			sentences = append(sentences, fmt.Sprintf("The findings are the same when it %s.", mistakesOf(result.Bugs)))
		}
	}
	return strings.Join(sentences, " ")
}

func missed(original reconnect.Report, best *attempt, correct ServerResult) string {
	wanted := "just " + listed("finding", namesOf(&original))
	switch {
	case len(original.Findings) == 0:
		wanted = fmt.Sprintf("the outcome %s with no finding", ending(original.Outcome, original.Reason))
	case best.distance.findings == 0:
		wanted = listed("finding", namesOf(&original)) + " for the same cause"
	}
	text := fmt.Sprintf("Not reproduced: neither the correct server nor any planted bug that fits the report gives %s.", wanted)
	if nearest := best.result(); len(nearest.Bugs) > 0 {
		text += fmt.Sprintf(" The model server comes nearest when it %s: it %s.", mistakesOf(nearest.Bugs), describe(nearest))
	}
	return text + fmt.Sprintf(" With the same faults, the correct server %s.", describe(correct))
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
func describe(result ServerResult) string {
	var text string
	switch result.Outcome {
	case reconnect.OutcomeResumed:
		if len(result.Findings) == 0 {
			return "resumes cleanly"
		}
		text = "resumes"
	case reconnect.OutcomeStuck:
		text = "lets the player in, who never gets to play"
	case reconnect.OutcomeRefused:
		text = fmt.Sprintf("refuses the return as %s", result.Reason)
	case reconnect.OutcomeStartedOver:
		text = "treats the player as new"
	case reconnect.OutcomeNeverReturned:
		text = "gives up the slot with no attempt to return"
	case reconnect.OutcomeEnded:
		text = fmt.Sprintf("ends the player's session as %s", result.Reason)
	default:
		text = "keeps the player connected"
	}
	if len(result.Findings) > 0 {
		text += ", with " + listed("finding", result.Findings)
	}
	return text
}

func ending(outcome reconnect.Outcome, reason reconnect.Reason) string {
	if reason == "" {
		return string(outcome)
	}
	return fmt.Sprintf("%s (%s)", outcome, reason)
}

// listed gives "the finding a", or "the findings a and b".
func listed[W ~string](noun string, names []W) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	if len(words) > 1 {
		noun += "s"
	}
	return "the " + noun + " " + strings.Join(words, " and ")
}
