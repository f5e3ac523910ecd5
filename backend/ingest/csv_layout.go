package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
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
	var mostFields int
	if len(head) == headBytes { // half a row could prove the wrong thing
		head = head[:bytes.LastIndexByte(head, '\n')+1]
	}
	for _, separator := range ",;\t|" {
		records := sample(head, separator)
		for i, row := range records {
			if fields := headerFields(row); fields > mostFields {
				best, below, mostFields = layout{separator: separator, header: row}, records[i+1:], fields
			}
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

// headerFields counts the cells that name a report's fields, or gives 0 if the
// row cannot be a header. A line such as "Outcome,All" above one has fewer.
func headerFields(row record) (count int) {
	names := columnNames(row.cells)
	if !slices.ContainsFunc(names, func(name string) bool { return name == "outcome" || name == "message" || name == "timeline" }) {
		return 0
	}
	for _, name := range names {
		if isField(name) {
			count++
		}
	}
	return count
}

func isField(name string) bool {
	own, _ := new(decoder).setField(new(reconnect.Report), name, stringValue(""))
	return own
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
		{"date_time", "at"}, {"created_at", "at"}, {"time", "at"}, {"date", "at"},
		{"player_id", "player"}, {"user_id", "player"}, {"match_id", "match"},
	} {
		if i := slices.Index(names, alias[0]); i >= 0 && !slices.Contains(names, alias[1]) {
			names[i] = alias[1]
		}
	}
	return names
}

var timeOfDay = regexp.MustCompile(`^\d\d?:\d\d`)

// withDate joins a time of day to the date in another column.
func (l layout) withDate(cells []string) []string {
	at, date := slices.Index(l.columns, "at"), slices.Index(l.columns, "date")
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
			name, mark := l.columns[i], decimalOf(cell)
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
