package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

func (d drop) stepRows() []StepRow {
	rows := make([]StepRow, len(d.Entries))
	var previous reconnect.Millis
	for i := range d.Entries {
		entry := &d.Entries[i]
		at := orZero(timeline.Since(d.At, entry.At))
		rows[i] = StepRow{
			Step: entry.Step, Label: label(entry), Session: entry.Session, Facts: facts(entry),
			At: at, Took: max(at-previous, 0),
			By: entry.By, Inferred: entry.Inferred, Fault: entry.Fault,
		}
		previous = max(previous, at)
	}
	for _, finding := range d.Findings {
		if i := finding.Evidence.Event; i != nil && *i >= 0 && *i < len(rows) {
			rows[*i].Broken = true
			rows[*i].Note = strings.TrimPrefix(rows[*i].Note+"; "+diagnose.Title(finding.Name), "; ")
		}
	}
	return rows
}

func label(entry *timeline.Entry) string {
	if entry.Is(reconnect.Changed) && entry.What != "" {
		return "While away: " + entry.What
	}
	if entry.Is(reconnect.Failed) && entry.What != "" {
		return "Assertion failed: " + entry.What
	}
	return cmp.Or(stepsInWords[entry.Step], string(entry.Step)) + because(entry.Reason)
}

// facts words the fields of a step that a finding may rest on.
func facts(entry *timeline.Entry) (all []string) {
	if entry.Slot != "" {
		all = append(all, "slot "+reconnect.ShortID(entry.Slot))
	}
	if entry.Node != "" {
		all = append(all, "node "+reconnect.ShortID(entry.Node))
	}
	if entry.Grace != 0 {
		all = append(all, "grace "+entry.Grace.String())
	}
	if entry.Seq != nil && entry.Count != nil {
		all = append(all, fmt.Sprintf("%d applied up to no. %d", *entry.Count, *entry.Seq))
	}
	return all
}

var stepsInWords = map[reconnect.Step]string{
	reconnect.Joined:      "Joined with a new slot",
	reconnect.TokenIssued: "Token renewed",
	reconnect.Dropped:     "Link lost",
	reconnect.Detected:    "Client noticed",
	reconnect.Held:        "Server held the slot",
	reconnect.Changed:     "State changed while away",
	reconnect.Attempted:   "Resume reached the server",
	reconnect.Accepted:    "Resume accepted",
	reconnect.Refused:     "Resume refused",
	reconnect.Restored:    "State sent",
	reconnect.Synced:      "Client caught up",
	reconnect.Closed:      "Session closed",
	reconnect.Released:    "Slot released",
	reconnect.Returned:    "Back in, resumed or afresh",
	reconnect.Playing:     "An action took effect",
	reconnect.Stalled:     "Actions had no effect for 5 s",
	reconnect.Failed:      "Assertion failed",
	reconnect.Suspended:   "App put to sleep",
	reconnect.Woke:        "App woke",
	reconnect.GaveUp:      "Client gave up",
}

// because spells a reason as an aside.
func because(reason reconnect.Reason) string {
	if reason == "" {
		return ""
	}
	return " (" + strings.ReplaceAll(string(reason), "_", " ") + ")"
}
