package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// attributeColumn marks a column as an attribute whose name is to be kept as it is.
const attributeColumn = "attributes."

// layout is how one CSV file is laid out.
type layout struct {
	separator rune
	header    record
	columns   []column // one for each cell of the header
	events    bool     // the rows are events, not reports
	locale    Locale
}

// findLayout looks for the header in the first bytes of a file, under each
// separator. The rows below it settle what the given locale leaves open.
func findLayout(head []byte, locale Locale) (layout, error) {
	var best layout
	var below []record
	var mostFields int
	if len(head) == HeadBytes { // half a row could prove the wrong thing
		head = head[:bytes.LastIndexByte(head, '\n')+1]
	}
	for _, separator := range ",;\t|" {
		records := sample(head, separator)
		for i, row := range records {
			if found, fields := asHeader(row); fields > mostFields {
				found.separator = separator
				best, below, mostFields = found, records[i+1:], fields
			}
		}
	}
	if best.separator == 0 {
		return best, ErrNoRows
	}
	for i, c := range best.columns {
		if c.name != "" && indexOf(best.columns[:i], c.name) >= 0 {
			return best, invalid("line %d: two columns are named %.64q", best.header.line, c.name)
		}
		if c.alias.zone != "" {
			var err error
			if locale, err = locale.within(c.alias.zone); err != nil {
				return best, fmt.Errorf("line %d: %.64s: %w", best.header.line, best.header.cells[i], err)
			}
		}
	}
	proven := best.provenLocale(below)
	best.locale = Locale{cmp.Or(locale.DateOrder, proven.DateOrder), cmp.Or(locale.Decimal, proven.Decimal), locale.Zone}
	return best, nil
}

func sample(head []byte, separator rune) (records []record) {
	reader := csvRecords{text: bufio.NewReaderSize(bytes.NewReader(head), len(head)+1), separator: separator}
	for {
		read, err := reader.next()
		if err != nil {
			return records
		}
		records = append(records, read)
	}
}

// asHeader reads a row as a header, and counts the cells that name fields. It gives 0
// if the row cannot be one. A line such as "Outcome,All" above a header has fewer.
func asHeader(row record) (found layout, fields int) {
	has := func(names ...string) bool {
		return slices.ContainsFunc(row.cells, func(cell string) bool {
			return len(cell) < 64 && slices.Contains(names, snakeCase(cell))
		})
	}
	shape := Shape{Events: has("step") && !has("outcome", "timeline")}
	if !shape.Events && !has("outcome", "message", "timeline") {
		return found, 0
	}
	found = layout{header: row, columns: resolveNames(row.cells, shape.isField), events: shape.Events}
	for _, c := range found.columns {
		if shape.isField(c.name) {
			fields++
		}
	}
	return found, fields
}

// withDate joins a time of day to the date in another column.
func (l layout) withDate(cells []string) []string {
	date, at := dateAndTime(l.columns)
	if min(at, date) < 0 || max(at, date) >= len(cells) || !timeOfDay.MatchString(cells[at]) {
		return cells
	}
	joined := slices.Clone(cells)
	joined[at], joined[date] = cells[date]+" "+cells[at], ""
	return joined
}

// provenLocale is what the rows prove: 25/12/2026 settles the date order, and
// 1,5 the decimal mark. Rows that disagree prove nothing.
func (l layout) provenLocale(rows []record) Locale {
	orders, decimals := map[DateOrder]bool{}, map[Decimal]bool{}
	for _, row := range rows {
		for i, cell := range l.withDate(row.cells[:min(len(row.cells), len(l.columns))]) {
			name, mark := l.columns[i].name, decimalOf(cell)
			switch {
			case name == "at":
				orders[dateOrderOf(cell)] = true
			case strings.HasSuffix(name, "_ms"):
				decimals[mark] = true
			case mark == DecimalComma && strings.Contains(cell, ",") && !isLabel(name, cell) && !isField(name):
				decimals[mark] = true // in an attribute, 1.5 may be a version and proves nothing
			}
		}
	}
	// Where the decimal mark is a comma, spreadsheets choose another separator.
	decimals[DecimalPoint] = decimals[DecimalPoint] || l.separator == ',' && !decimals[DecimalComma]
	return Locale{DateOrder: either(orders, DayFirst, MonthFirst), Decimal: either(decimals, DecimalPoint, DecimalComma)}
}

// either gives the one of the two that was seen, if only one was.
func either[T comparable](seen map[T]bool, a, b T) (only T) {
	switch {
	case seen[a] == seen[b]:
		return only
	case seen[a]:
		return a
	default:
		return b
	}
}
