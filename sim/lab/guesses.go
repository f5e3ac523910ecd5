package lab

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

// Guess is a value of a scenario that its report does not show.
type Guess struct {
	Step  int    `json:"step,omitempty" doc:"Counted from 1; absent for a term of the policy."`
	Field string `json:"field" doc:"As the scenario spells it."`
	Value string `json:"value"`
}

// guesses lists what a staging of the report had to make up. When the first
// fault falls, who else plays and the seed are not claims about the drop.
func (d derivation) guesses(s scenario.Scenario) []Guess {
	guesses := []Guess{}
	note := func(step int, field string, value any, known bool) {
		if !known {
			guesses = append(guesses, Guess{Step: step, Field: field, Value: fmt.Sprint(value)})
		}
	}
	staged, known := s.Terms(), d.Policy.Or(d.shownTerms())
	note(0, "grace", staged.Grace, staged.Grace == known.Grace)
	note(0, "token_lifetime", staged.TokenLifetime, staged.TokenLifetime == known.TokenLifetime ||
		staged.TokenLifetime == d.shownTerms().TokenLifetime)
	note(0, "token_renew", staged.TokenRenew, staged.TokenRenew == known.TokenRenew)
	note(0, "heartbeat_timeout", staged.HeartbeatTimeout, staged.HeartbeatTimeout == known.HeartbeatTimeout ||
		known.HeartbeatTimeout == 0 && slices.Contains(d.shownTimeouts(), staged.HeartbeatTimeout.Duration()))
	note(0, "while_away", staged.WhileAway, staged.WhileAway == known.WhileAway)

	for i, step := range s.Steps {
		note(i+1, "fault", step.Kind, d.names(step))
		note(i+1, "for", reconnect.MillisOf(step.For), step.For == 0 || slices.Contains(d.absences(), step.For))
	}
	return guesses
}

// names reports whether the report itself says what a step's fault was.
func (d derivation) names(step scenario.Step) bool {
	return slices.ContainsFunc(d.Timeline, func(e reconnect.Event) bool { return e.Fault == string(step.Kind) })
}

// absences lists each length of time for which the report shows the player away.
func (d derivation) absences() []time.Duration {
	var absences []time.Duration
	if d.Gap != nil {
		absences = append(absences, d.Gap.Duration())
	}
	for _, back := range d.Returns {
		if away := d.Away(back); away != nil {
			absences = append(absences, away.Duration())
		}
	}
	return absences
}

// markedYAML writes a scenario with a comment on each line that holds a guess.
// The policy is written in full, since a default is a guess too.
func markedYAML(s scenario.Scenario, guesses []Guess) string {
	s.Policy = s.Terms()
	marks := make([][]string, 1+len(s.Steps))
	for _, guess := range guesses {
		marks[guess.Step] = append(marks[guess.Step], guess.Field)
	}
	lines := strings.Split(string(s.YAML()), "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, "policy: ") && !strings.HasPrefix(line, "  - ") {
			continue
		}
		if len(marks[0]) > 0 {
			lines[i] += " # guessed: " + strings.Join(marks[0], ", ")
		}
		marks = marks[1:]
	}
	return strings.Join(lines, "\n")
}
