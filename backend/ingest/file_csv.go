package ingest

import (
	"bufio"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

type csvFile struct {
	layout
	records  *csvRecords
	exported bool // by Rejoin, so that the ids are its own
}

func newCSVFile(text *bufio.Reader, layout layout) csvFile {
	return csvFile{
		layout:   layout,
		records:  &csvRecords{text: text, separator: layout.separator},
		exported: slices.Contains(layout.columns, "findings"),
	}
}

func (f csvFile) next() (Row, error) {
	for {
		read, err := f.records.next()
		switch {
		case err != nil:
			return Row{}, err
		case read.line <= f.header.line || slices.Equal(read.cells, f.header.cells): // files get pasted together
		case read.flaw != nil:
			return Row{Line: read.line, Err: read.flaw}, nil //nolint:nilerr // a bad row is not a bad file
		case len(read.cells) > 0:
			report, err := f.report(f.withDate(read.cells))
			return Row{Line: read.line, Report: report, Err: err}, nil
		}
	}
}

func (f csvFile) report(cells []string) (reconnect.Report, error) {
	report := reconnect.Report{Kind: reconnect.Capture}
	if len(cells) > len(f.columns) {
		return report, invalid("%d cells under a header of %d: a cell that holds %q must be in quotes", len(cells), len(f.columns), f.separator)
	}
	d := decoder{locale: f.locale}
	for i, cell := range cells {
		if f.columns[i] == "" || meansNothing(f.columns[i], cell) { // a column with no name numbers the rows
			continue
		}
		if err := f.setCell(&d, &report, f.columns[i], unguard(cell)); err != nil {
			return report, fmt.Errorf("%.64s: %w", f.header.cells[i], err)
		}
	}
	return d.finish(report)
}

func (f csvFile) setCell(d *decoder, report *reconnect.Report, column, cell string) error {
	if !utf8.ValidString(cell) || !utf8.ValidString(column) {
		return invalid("not UTF-8 text: save the file as CSV UTF-8")
	}
	switch column {
	case "at":
		cell = f.locale.fromSerialDate(cell)
	case "player", "match":
		if err := checkNotRounded(cell); err != nil {
			return err
		}
	}
	if err := setTrustedField(report, column, stringValue(cell), f.exported); err != nil {
		return err
	}
	own, err := d.setField(report, column, stringValue(cell))
	if foreignID := column == "id" && !f.exported; own && !foreignID {
		return err
	}
	name := strings.TrimPrefix(column, attributeColumn)
	value, err := f.locale.typed(name, cell)
	if err != nil {
		return err
	}
	return d.addAttribute(&report.Attributes, name, value)
}

// meansNothing reports whether a cell is one of the ways tools write an empty value.
func meansNothing(column, cell string) bool {
	switch strings.ToLower(cell) {
	case "", "null", `\n`, "n/a", "#n/a", "nan":
		return true
	case "na", "none", "-", "–", "—": // as text, these could be a region or a name
		return column == "at" || column == "reason" || strings.HasSuffix(column, "_ms")
	default:
		return false
	}
}

// fromSerialDate respells a spreadsheet's count of days, and leaves any other cell alone.
func (l Locale) fromSerialDate(cell string) string {
	const unixEpoch, first, last = 25569, 36526, 73051 // 1970, 2000 and 2100
	days, err := l.number(cell)
	if err != nil || days < first || days > last {
		return cell
	}
	return time.Unix(0, int64((days-unixEpoch)*float64(24*time.Hour))).UTC().Round(time.Second).Format(time.RFC3339)
}

var (
	// labelName and labelValue match what looks like a number and is not: build 1.10, code 007.
	labelName  = regexp.MustCompile(`(?i)(^|[_. ])(id|build|version|release|os|sdk|ip|token)$`)
	labelValue = regexp.MustCompile(`^(0\d|\+|\d{16}|\d+[eE]\d)`)
)

func isLabel(name, cell string) bool {
	return labelName.MatchString(name) || labelValue.MatchString(cell)
}

// typed gives an attribute's cell the type that it would have in JSON.
func (l Locale) typed(name, cell string) (gjson.Result, error) {
	if word := strings.ToLower(cell); word == "true" || word == "false" {
		return gjson.Parse(word), nil
	}
	if point, comma := readings(cell); point == nil && comma == nil || isLabel(name, cell) {
		return stringValue(cell), nil
	}
	number, err := l.number(cell)
	return gjson.Result{Type: gjson.Number, Num: number, Raw: cell}, err
}
