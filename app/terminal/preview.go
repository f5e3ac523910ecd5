package terminal

import (
	"io"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/logs"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Preview prints how a file is read: its columns, what it lacks, and its first rows.
func Preview(w io.Writer, name string, preview logs.Preview) error {
	var p page
	p.line(name, " holds ", preview.About)
	var rows [][]string
	for _, column := range preview.Columns {
		becomes := column.Field
		if column.Attribute != "" {
			becomes = "the attribute " + column.Attribute
		} else if becomes == "" {
			becomes = "left out"
		}
		rows = append(rows, []string{column.Name, becomes, column.Note})
	}
	p.table("Columns", rows)
	if len(preview.Missing) > 0 {
		p.line("  Not found: ", strings.Join(preview.Missing, ", "))
	}
	p.table("The first rows as read", reportRows(preview.Reports))
	p.table("The first events as read", eventRows(preview.Events))
	p.notes(preview.Notes)
	p.line()
	_, err := io.WriteString(w, p.text.String())
	return err
}

func reportRows(reports []reconnect.Report) (rows [][]string) {
	for _, r := range reports {
		var gap string
		if r.Gap != nil {
			gap = r.Gap.String()
		}
		var attributes []string
		for _, name := range r.Attributes.SortedNames(nil) {
			attributes = append(attributes, name+"="+r.Attributes.Text(name))
		}
		rows = append(rows, []string{
			inUTC(r.At), r.Player, r.Match, string(r.Outcome), string(r.Reason), gap, cropped(r.Message, 40),
			cropped(strings.Join(attributes, " "), 80),
		})
	}
	return underHeader(rows, "at (UTC)", "player", "match", "outcome", "reason", "gap", "message", "attributes")
}

func eventRows(events []reconnect.Event) (rows [][]string) {
	for _, e := range events {
		rows = append(rows, []string{inUTC(e.At), string(e.Step), e.Player, e.Match, e.Session, string(e.Reason)})
	}
	return underHeader(rows, "at (UTC)", "step", "player", "match", "session", "reason")
}

func underHeader(rows [][]string, header ...string) [][]string {
	if len(rows) == 0 {
		return nil
	}
	return append([][]string{header}, rows...)
}

func inUTC(at time.Time) string {
	if at.IsZero() {
		return "none"
	}
	return at.UTC().Format(time.DateTime)
}

func cropped(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
