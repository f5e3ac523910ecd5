package terminal

import (
	"fmt"
	"io"

	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/logs"
)

const unmatchedShown = 20

// Survey prints, for a format's author, the lines that each rule matched and the commonest that none did.
func Survey(w io.Writer, reading *logs.Reading) error {
	var p page
	survey := reading.Survey
	p.line(logs.Count(reading.Lines, "line"), " gave ", logs.Count(reading.Events, "event"), " in the format ", reading.Format.Name)
	notes := reading.Notes()
	for _, rule := range reading.Format.Rules {
		if rule.From == "" {
			p.kind(fmt.Sprintf("Rule %d (%s)", rule.Number, meaning(rule)), survey.ByRule[rule])
		}
		if rule.From == "" && rule.Unanchored() {
			notes = append(notes, fmt.Sprintf("Rule %d does not start with ^, so a player could match it by typing in chat.", rule.Number))
		}
	}
	if survey.Printed.Lines > 0 {
		p.kind("Printed events", &survey.Printed)
	}
	if survey.NoPrefix.Lines > 0 {
		p.kind("Without the format's prefix", &survey.NoPrefix)
	}
	var rows [][]string
	for _, kind := range survey.Unmatched(unmatchedShown) {
		rows = append(rows, []string{comma(kind.Lines) + " like", kind.Examples[0].Text})
	}
	p.table("The commonest lines that no rule matched", rows)
	p.notes(notes)
	_, err := io.WriteString(w, p.text.String())
	return err
}

func meaning(rule *format.Rule) string {
	switch {
	case rule.Ignore:
		return "ignored"
	case rule.Step == "":
		return "no step"
	default:
		return string(rule.Step)
	}
}

func (p *page) kind(title string, kind *logs.Kind) {
	if kind == nil {
		p.line()
		p.line(title, ": no line")
		return
	}
	var rows [][]string
	for _, example := range kind.Examples {
		rows = append(rows, []string{fmt.Sprint("line ", example.Line), example.Text})
	}
	p.table(title+": "+logs.Count(kind.Lines, "line"), rows)
}
