package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// attributeColumn marks a column as an attribute whose name is to be kept as it is.
const attributeColumn = "attributes."

// layout is how one CSV file is laid out.
type layout struct {
	separator rune
	header    record
	columns   []string // a field's or an attribute's name for each cell of the header
	locale    Locale
}

// findLayout looks for the header in the first bytes of a file, under each
// separator. The rows below it settle what the given locale leaves open.
func findLayout(head []byte, locale Locale) (layout, error) {
	var best layout
	var below []record
	for _, separator := range ",;\t|" {
		records := sample(head, separator)
		i := slices.IndexFunc(records, isHeader)
		if i >= 0 && len(records[i].cells) > len(best.header.cells) {
			best, below = layout{separator: separator, header: records[i]}, records[i+1:]
		}
	}
	if best.separator == 0 {
		return best, invalid(`neither JSON nor CSV with an "outcome" or a "message" column: save a workbook as CSV UTF-8, and unpack an archive`)
	}
	best.columns = columnNames(best.header.cells)
	for i, name := range best.columns {
		if name != "" && slices.Contains(best.columns[:i], name) {
			return best, invalid("line %d: two columns are named %.64q", best.header.line, name)
		}
	}
	best.locale = best.provenLocale(below)
	best.locale = Locale{cmp.Or(locale.DateOrder, best.locale.DateOrder), cmp.Or(locale.Decimal, best.locale.Decimal)}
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

func isHeader(row record) bool {
	return slices.ContainsFunc(row.cells, func(cell string) bool {
		name := snakeCase(cell)
		return name == "outcome" || name == "message" || name == "timeline"
	})
}

func columnNames(header []string) []string {
	names := make([]string, len(header))
	for i, cell := range header {
		if names[i] = cell; !strings.HasPrefix(cell, attributeColumn) {
			names[i] = snakeCase(cell)
		}
	}
	// The names that analytics tools use stand in for a column that is missing.
	for _, alias := range [][2]string{
		{"timestamp", "at"}, {"event_timestamp", "at"}, {"event_time", "at"}, {"datetime", "at"},
		{"player_id", "player"}, {"user_id", "player"}, {"match_id", "match"},
	} {
		if i := slices.Index(names, alias[0]); i >= 0 && !slices.Contains(names, alias[1]) {
			names[i] = alias[1]
		}
	}
	return names
}

// provenLocale is what the rows prove: 25/12/2026 settles the date order, and
// 1,5 the decimal mark. Rows that disagree prove nothing.
func (l layout) provenLocale(rows []record) Locale {
	orders, decimals := map[DateOrder]bool{}, map[Decimal]bool{}
	for _, row := range rows {
		for i, cell := range row.cells[:min(len(row.cells), len(l.columns))] {
			switch name := l.columns[i]; {
			case name == "at":
				orders[dateOrderOf(cell)] = true
			case strings.HasSuffix(name, "_ms"):
				point, comma := readings(cell)
				decimals[DecimalPoint] = decimals[DecimalPoint] || point != nil && comma == nil
				decimals[DecimalComma] = decimals[DecimalComma] || comma != nil && point == nil
			}
		}
	}
	// Where the decimal mark is a comma, spreadsheets choose another separator.
	decimals[DecimalPoint] = decimals[DecimalPoint] || l.separator == ',' && !decimals[DecimalComma]
	return Locale{either(orders, DayFirst, MonthFirst), either(decimals, DecimalPoint, DecimalComma)}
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
