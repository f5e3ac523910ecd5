package terminal

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/rejoin-console/rejoin/backend/explain"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const barWidth = 24 // characters

// Explanation prints a diagnosed report as the report page shows it: the verdict
// and the fix, the promises, then the evidence.
func Explanation(w io.Writer, report reconnect.Report) error {
	p := page{Explanation: explain.Report(report)}
	p.verdict(report)
	p.promises()
	p.steps()
	p.sessions()
	p.tokens()
	p.gap()
	p.states()
	_, err := io.WriteString(w, p.text.String())
	return err
}

type page struct {
	explain.Explanation
	text strings.Builder
}

func (p *page) line(parts ...string) {
	p.text.WriteString(Text(strings.Join(parts, "")) + "\n")
}

// table prints a titled section with its columns aligned, unless it has no rows.
func (p *page) table(title string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	p.line()
	p.line(title)
	var aligned strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(columns, "\t", Text(cell))
		}
		fmt.Fprintln(columns)
	}
	columns.Flush()
	for line := range strings.Lines(aligned.String()) {
		p.line(strings.TrimRight(line, " \n"))
	}
}

func (p *page) verdict(report reconnect.Report) {
	var at string
	if !report.At.IsZero() {
		at = report.At.Format(time.RFC3339)
	}
	p.line(list("  ", report.Player, report.Match, at, list(" ", string(report.Outcome), aside(string(report.Reason)))))
	if report.Message != "" {
		p.line("Message: ", report.Message)
	}
	if len(p.Findings) == 0 {
		p.line()
		p.line(p.Verdict)
	}
	for _, finding := range p.Findings {
		p.line()
		p.line(strings.ToUpper(string(finding.Class)), "  ", finding.Title, " ", aside(string(finding.Name)))
		p.line("  ", finding.Summary)
		p.line("  Fix: ", finding.Fix)
	}
}

func (p *page) promises() {
	var rows [][]string
	for _, promise := range p.Promises {
		row := []string{string(promise.Standing), string(promise.Name), promise.Means}
		switch {
		case promise.Standing == reconnect.Broken:
			row[0], row[2] = "BROKEN", list("; ", promise.BrokenBy...)+"."
		case promise.Send != "":
			row[2] = "Send " + promise.Send + "."
		}
		rows = append(rows, row)
	}
	p.table("Promises", rows)
}

func (p *page) steps() {
	var rows [][]string
	for _, step := range p.Steps {
		var inferred, broken string
		if step.Inferred {
			inferred = "inferred"
		}
		if step.Broken {
			broken = "<-- " + step.Note
		}
		rows = append(rows, []string{
			offset(step.At), p.bar(explain.Span{From: step.At - step.Took, To: step.At}), reconnect.ShortID(step.Session),
			list(" ", step.Label, aside(list(", ", append(step.Facts, string(step.By), inferred, step.Fault)...)), broken),
		})
	}
	p.table("Handshake", rows)
}

func (p *page) sessions() {
	var rows [][]string
	for _, s := range p.Sessions {
		end := list(" ", "ended", offset(s.To), aside(string(s.Reason)))
		if s.Open {
			end = "no end seen"
		}
		rows = append(rows, []string{
			list(" ", reconnect.ShortID(s.ID), aside(s.Role)), p.bar(s.Span),
			list(", ", end, lasted("a ghost", s.Ghost), lasted("a duplicate", s.Overlap), lasted("slot held", s.Held)),
		})
	}
	p.table("Sessions", rows)
}

func (p *page) tokens() {
	var rows [][]string
	for _, token := range p.Tokens {
		facts := []string{moment("issued", token.Issued), moment("expires", token.Expires)}
		for _, at := range token.Presented {
			facts = append(facts, moment("presented", &at))
		}
		if token.Refused != "" {
			facts = append(facts, "refused "+aside(string(token.Refused)))
		}
		rows = append(rows, []string{token.Fingerprint, reconnect.ShortID(token.Session), list(", ", facts...)})
	}
	p.table("Tokens", rows)
}

func (p *page) gap() {
	if p.Gap != nil {
		p.table("Gap", [][]string{{p.Gap.Summary}})
	}
}

func (p *page) states() {
	if p.States == nil {
		return
	}
	var rows [][]string
	for _, change := range p.States.Changes {
		var harmful string
		if change.Harmful {
			harmful = "(harmful)"
		}
		rows = append(rows, []string{offset(change.At), list(" ", change.What, harmful), change.Patch})
	}
	p.table("While away", rows)
	if len(p.States.Rows) == 0 {
		return
	}
	rows = [][]string{{"Path"}}
	for _, column := range p.States.Columns {
		rows[0] = append(rows[0], column.Title)
	}
	rows[0] = append(rows[0], "")
	for _, row := range p.States.Rows {
		rows = append(rows, stateRow(row))
	}
	if p.States.MoreRows > 0 {
		rows = append(rows, []string{fmt.Sprintf("and %d more", p.States.MoreRows)})
	}
	p.table("State: "+p.States.Summary, rows)
}

func stateRow(row explain.StateRow) []string {
	cells := []string{row.Path}
	values := row.Values
	if row.Short != nil {
		values = row.Short
	}
	for _, value := range values {
		cells = append(cells, cmp.Or(value, "-"))
	}
	switch {
	case row.Differs:
		return append(cells, "<-- differs")
	case row.Ignored:
		return append(cells, "ignored")
	default:
		return append(cells, "")
	}
}

// bar draws a span on the shared axis, at least one character long.
func (p *page) bar(span explain.Span) string {
	column := func(at reconnect.Millis) int {
		return int(min(max((at-p.From)*barWidth/(p.To-p.From), 0), barWidth-1))
	}
	from := column(span.From)
	to := max(column(span.To), from)
	return "|" + strings.Repeat(" ", from) + strings.Repeat("=", to-from+1) + strings.Repeat(" ", barWidth-1-to) + "|"
}

// offset spells a time from the drop.
func offset(at reconnect.Millis) string {
	return fmt.Sprintf("%+.3f s", at.Duration().Seconds())
}

func moment(what string, at *reconnect.Millis) string {
	if at == nil {
		return ""
	}
	return what + " " + offset(*at)
}

func lasted(what string, span *explain.Span) string {
	if span == nil {
		return ""
	}
	return fmt.Sprintf("%s for %s", what, span.To-span.From)
}

func aside(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}

// list joins the parts that are not empty.
func list(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
