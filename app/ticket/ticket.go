// Package ticket writes a report or an issue as Markdown for a bug tracker.
package ticket

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/explain"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// maxRows keeps a ticket within what trackers accept.
const maxRows = 40

// Report is the ticket for one drop.
func Report(report reconnect.Report) string {
	var d document
	explanation := explain.Report(report)
	title := "Reconnect report"
	if len(explanation.Findings) > 0 {
		title = cmp.Or(explanation.Findings[0].Title, title)
	}
	d.paragraph("# %s", prose(title))
	d.report(report, explanation)
	return d.String()
}

// Issue is the ticket for an issue, with one of its reports as the example.
func Issue(issue inbox.Issue, notes []inbox.Note, example reconnect.Report) string {
	var d document
	d.paragraph("# %s", prose(issue.Title))
	var f facts
	f.add("Issue", code(issue.ID))
	f.add("Finding", code(issue.Finding))
	f.add("Cause", code(issue.Cause))
	if issue.Regressed {
		f.add("Status", "regressed")
		f.add("Thought fixed in", code(issue.ResolvedIn))
	} else {
		f.add("Status", string(issue.Status))
		f.add("Resolved in", code(issue.ResolvedIn))
	}
	f.add("Assignee", prose(issue.Assignee))
	f.add("Drops", strconv.Itoa(issue.Count))
	f.add("Players", strconv.Itoa(issue.Players))
	f.add("First seen", moment(issue.FirstSeen))
	f.add("Last seen", moment(issue.LastSeen))
	for _, concentration := range issue.Concentration {
		f.add("Concentrated in", prose(concentration.Summary))
	}
	d.table("Extent", []string{"Fact", "Value"}, f)

	var history [][]string
	for _, note := range notes[max(len(notes)-maxRows, 0):] {
		action := note.Action
		if note.Assignee != "" {
			action += " to " + prose(note.Assignee)
		}
		history = append(history, []string{moment(note.At), prose(note.Author), action, code(note.Build), prose(note.Text)})
	}
	d.table("History", []string{"When", "Who", "Action", "Build", "Note"}, history)

	d.paragraph("## Latest report")
	d.report(example, explain.Report(example))
	return d.String()
}

func (d *document) report(report reconnect.Report, explanation explain.Explanation) {
	d.paragraph("**Verdict:** %s", prose(explanation.Verdict))
	if explanation.Fix != "" {
		d.paragraph("**Fix:** %s", prose(explanation.Fix))
	}
	if report.Message != "" {
		d.quotation(report.Message)
	}
	var findings [][]string
	for _, finding := range report.Findings {
		findings = append(findings, []string{code(finding.Name), code(finding.Class), prose(finding.Summary)})
	}
	d.table("Findings", []string{"Finding", "Class", "Evidence"}, findings)
	d.promises(explanation.Promises)
	d.table("Drop", []string{"Fact", "Value"}, factsOf(report))
	d.steps(explanation.Steps)
	if explanation.States != nil {
		d.states(*explanation.States)
	}
}

func factsOf(report reconnect.Report) facts {
	var f facts
	f.add("Report", code(report.ID))
	f.add("Source", code(report.Source))
	f.add("Time", moment(report.At))
	f.add("Player", code(report.Player))
	f.add("Match", code(report.Match))
	f.add("Outcome", code(report.Outcome))
	f.add("Reason", code(report.Reason))
	if report.Gap != nil {
		f.add("Gap", report.Gap.String())
	}
	if report.Policy.Grace != 0 {
		f.add("Grace period", report.Policy.Grace.String())
	}
	for _, name := range slices.Sorted(maps.Keys(report.Attributes)) {
		f.add(code(name), code(report.Attributes.Text(name)))
	}
	return f
}

func (d *document) promises(promises []explain.PromiseRow) {
	var rows [][]string
	for _, promise := range promises {
		standing, note := string(promise.Standing), promise.Means
		switch {
		case promise.Standing == reconnect.Broken:
			standing, note = "**broken**", prose(strings.Join(promise.BrokenBy, "; "))
		case promise.Send != "":
			note = "Send " + promise.Send + "." // Rejoin's own words, whose backticks are meant
		}
		rows = append(rows, []string{code(promise.Name), standing, note})
	}
	d.table("Promises", []string{"Promise", "Standing", "Note"}, rows)
}

func (d *document) steps(steps []explain.StepRow) {
	var rows [][]string
	for i, step := range steps {
		if i < maxRows || step.Broken {
			label := strings.Join(append([]string{step.Label}, step.Facts...), ", ")
			rows = append(rows, []string{step.At.String(), prose(label), code(reconnect.ShortID(step.Session)), prose(step.Note)})
		}
	}
	d.table("Timeline", []string{"From the drop", "Step", "Session", "Went wrong"}, rows)
	if left := len(steps) - len(rows); left > 0 {
		d.paragraph("%d more steps are in the report.", left)
	}
}

func (d *document) states(states explain.States) {
	head := []string{"Path"}
	for _, column := range states.Columns {
		head = append(head, prose(column.Title))
	}
	var rows [][]string
	for _, row := range states.Rows {
		if row.Differs && len(rows) < maxRows {
			cells := []string{code(row.Path)}
			values := row.Values
			if row.Short != nil {
				values = row.Short
			}
			for _, value := range values {
				cells = append(cells, code(value))
			}
			rows = append(rows, cells)
		}
	}
	d.table("State that differs", head, rows)
}

func moment(at time.Time) string {
	return at.UTC().Format("2006-01-02 15:04:05 UTC")
}
