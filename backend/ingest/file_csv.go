package ingest

import (
	"bufio"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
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
	f := csvFile{layout: layout, exported: indexOf(layout.columns, "findings") >= 0}
	f.records = &csvRecords{text: text, separator: layout.separator}
	if !f.exported {
		f.records.isRow = f.isRow
	}
	return f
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
			row := f.row(read.cells)
			row.Line = read.line
			return row, nil
		}
	}
}

func (f csvFile) row(cells []string) (row Row) {
	d := decoder{locale: f.locale, inFile: true}
	if f.events {
		row.Event, row.Err = known(f.event(&d, cells))
		return row
	}
	row.Report.Kind = reconnect.Capture
	row.Err = f.eachCell(&d, cells, func(name string, value gjson.Result) error {
		return f.setCell(&d, &row.Report, name, value)
	})
	if row.Err == nil {
		row.Report, row.Err = d.finish(row.Report)
		row.DateOnly = f.locale.isMidnight(row.Report.At)
	}
	return row
}

// isRow reports whether cells make a row, and one that a line of free text could hardly pass for.
func (f csvFile) isRow(cells []string) bool {
	row := f.row(cells)
	return row.Err == nil && (row.Event != nil || row.Report.Outcome != "" || !row.Report.At.IsZero())
}

func (f csvFile) event(d *decoder, cells []string) (event reconnect.Event, err error) {
	err = f.eachCell(d, cells, func(name string, value gjson.Result) error {
		if !isEventField(name) {
			return f.addAttribute(d, &event.Attributes, name, value.Str)
		}
		if slices.Contains([]string{"state", "live_state", "patch", "token"}, name) {
			value = unquoted(value)
		}
		return d.setEventField(&event, name, value)
	})
	if err = cmp.Or(err, checkFileEvent(event)); err != nil {
		return event, err
	}
	return d.eventWith(event, nil)
}

// eachCell visits the cells that hold something, and puts the column's header in front of an error.
func (f csvFile) eachCell(d *decoder, cells []string, visit func(name string, value gjson.Result) error) error {
	if len(cells) > len(f.columns) {
		return invalid("%d cells under a header of %d: a cell that holds %q must be in quotes",
			len(cells), len(f.columns), f.separator)
	}
	for i, cell := range f.withDate(cells) {
		c := f.columns[i]
		if c.name == "" || meansNothing(c.name, cell) { // a column with no name numbers the rows
			continue
		}
		value, err := f.valueOf(d, c, unguard(cell))
		if err == nil {
			err = visit(c.name, value)
		}
		if err != nil {
			return fmt.Errorf("%.64s: %w", f.header.cells[i], err)
		}
	}
	return nil
}

func (f csvFile) valueOf(d *decoder, c column, cell string) (gjson.Result, error) {
	switch {
	case !utf8.ValidString(cell) || !utf8.ValidString(c.name):
		return gjson.Result{}, invalid("not UTF-8 text: save the file as CSV UTF-8")
	case c.name == "at": // the layout has taken the zone from its header
		return stringValue(f.locale.fromSerialDate(cell)), nil
	case c.name == "player", c.name == "match", c.name == "session", c.name == "id":
		return stringValue(cell), checkNotRounded(cell)
	default:
		return d.respell(c.alias, stringValue(cell))
	}
}

func (f csvFile) setCell(d *decoder, report *reconnect.Report, name string, value gjson.Result) error {
	if err := setTrustedField(report, name, value, f.exported); err != nil {
		return err
	}
	own, err := d.setField(report, name, value)
	if foreignID := name == "id" && !f.exported; own && !foreignID {
		return err
	}
	return f.addAttribute(d, &report.Attributes, name, value.Str)
}

func (f csvFile) addAttribute(d *decoder, to *reconnect.Attributes, column, cell string) error {
	name := strings.TrimPrefix(column, attributeColumn)
	value, err := f.locale.typed(name, cell)
	if err != nil {
		return err
	}
	return d.addAttribute(to, name, value)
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
	return time.Unix(0, int64((days-unixEpoch)*float64(24*time.Hour))).UTC().Round(time.Second).Format(time.DateTime)
}

// labelValue matches what looks like a number and is not, such as the code 007.
var labelValue = regexp.MustCompile(`^(0\d|\+|\d{16}|\d+[eE]\d)`)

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
	if decimalOf(cell) == DecimalPoint && losesZero(name, cell) {
		return stringValue(cell), nil
	}
	number, err := l.number(cell)
	if l.Decimal == DecimalComma { // the point in 1.200 is then no fraction's
		cell = strconv.FormatFloat(number, 'f', -1, 64)
	}
	return gjson.Result{Type: gjson.Number, Num: number, Raw: cell}, err
}
