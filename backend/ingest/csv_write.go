package ingest

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Reports is a sequence that its first error ends.
type Reports = iter.Seq2[reconnect.Report, error]

// WriteCSV writes a row for each report, without its timeline. It goes through
// the reports twice, the first time to learn the attributes' names.
func WriteCSV(out io.Writer, reports Reports) error {
	attributes, err := attributeNames(reports)
	if err != nil {
		return err
	}
	var header []string
	for _, field := range csvFields(reconnect.Report{}) {
		header = append(header, field.column)
	}
	for _, name := range attributes {
		header = append(header, guard(columnOf(name)))
	}
	// Without a byte order mark, Excel takes the file for Windows-1252.
	if _, err := io.WriteString(out, "\uFEFF"); err != nil {
		return err
	}
	table := csv.NewWriter(out)
	if err := table.Write(append(header, "attributes")); err != nil {
		return err
	}
	for report, err := range reports {
		if err != nil {
			return err
		}
		if err := table.Write(csvRow(report, attributes)); err != nil {
			return err
		}
	}
	table.Flush()
	return table.Error()
}

// attributeNames gives the attributes that get a column each. Any others share the last column.
func attributeNames(reports Reports) ([]string, error) {
	const maxColumns = 200
	names := map[string]bool{}
	for report, err := range reports {
		if err != nil {
			return nil, err
		}
		for name := range report.Attributes {
			if len(names) < maxColumns && name == strings.TrimSpace(name) {
				names[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names)), nil
}

// columnOf names an attribute's column so that it reads back as that attribute.
func columnOf(attribute string) string {
	_, isAlias := aliases[attribute]
	if isAlias || isField(attribute) || attribute != snakeCase(attribute) || strings.HasPrefix(attribute, attributeColumn) {
		return attributeColumn + attribute
	}
	return attribute
}

func csvRow(report reconnect.Report, attributes []string) (row []string) {
	for _, field := range csvFields(report) {
		row = append(row, guard(field.cell))
	}
	rest := maps.Clone(report.Attributes)
	for _, name := range attributes {
		cell := report.Attributes.Text(name)
		if _, isText := rest[name].(string); isText {
			cell = guard(cell)
		}
		row = append(row, cell)
		delete(rest, name)
	}
	if len(rest) == 0 {
		return append(row, "")
	}
	shared, _ := json.Marshal(rest) // attributes are plain scalars
	return append(row, guard(string(shared)))
}

type csvField struct{ column, cell string }

func csvFields(report reconnect.Report) []csvField {
	figure := func(millis *reconnect.Millis) string {
		if millis == nil {
			return ""
		}
		return strconv.FormatInt(int64(*millis), 10)
	}
	term := func(millis reconnect.Millis) string {
		if millis == 0 {
			return ""
		}
		return figure(&millis)
	}
	var slotHeld string
	if report.SlotHeld != nil {
		slotHeld = strconv.FormatBool(*report.SlotHeld)
	}
	var findings []string
	for _, finding := range report.Findings {
		findings = append(findings, string(finding.Name))
	}
	return []csvField{
		{"id", report.ID},
		{"at", report.At.Format(time.RFC3339Nano)},
		{"source", report.Source},
		{"kind", string(report.Kind)},
		{"player", report.Player},
		{"match", report.Match},
		{"outcome", string(report.Outcome)},
		{"reason", string(report.Reason)},
		{"cause", string(report.Cause)},
		{"findings", strings.Join(findings, " ")},
		{"gap_ms", figure(report.Gap)},
		{"noticed_ms", figure(report.Noticed)},
		{"token_age_ms", figure(report.TokenAge)},
		{"match_time_ms", figure(report.MatchTime)},
		{"slot_held", slotHeld},
		{"grace_ms", term(report.Policy.Grace)},
		{"token_lifetime_ms", term(report.Policy.TokenLifetime)},
		{"message", report.Message},
		{"client_id", report.ClientID},
	}
}
