package diagnose

import (
	"cmp"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

func (d *drop) stepRows() []StepRow {
	rows := make([]StepRow, len(d.Entries))
	var previous reconnect.Millis
	for i := range d.Entries {
		entry := &d.Entries[i]
		at := orZero(since(d.At, entry.At))
		rows[i] = StepRow{
			Step: entry.Step, Label: label(entry), Session: entry.Session,
			At: at, Took: max(at-previous, 0),
			By: entry.By, Inferred: entry.Inferred, Fault: entry.Fault,
		}
		previous = max(previous, at)
	}
	for _, finding := range d.Findings {
		if i := finding.Evidence.Event; i != nil && *i >= 0 && *i < len(rows) {
			rows[*i].Broken = true
			rows[*i].Note = strings.TrimPrefix(rows[*i].Note+"; "+Title(finding.Name), "; ")
		}
	}
	return rows
}

func label(entry *timeline.Entry) string {
	if entry.Is(reconnect.Changed) && entry.What != "" {
		return "While away: " + entry.What
	}
	return cmp.Or(stepInWords(entry.Step), string(entry.Step)) + because(entry.Reason)
}

func stepInWords(step reconnect.Step) string {
	return map[reconnect.Step]string{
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
	}[step]
}

// because spells a reason as an aside.
func because(reason reconnect.Reason) string {
	if reason == "" {
		return ""
	}
	return " (" + strings.ReplaceAll(string(reason), "_", " ") + ")"
}
