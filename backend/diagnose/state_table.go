package diagnose

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rejoin-console/rejoin/backend/timeline"
)

const maxStateRows = 500

// states tabulates the first restore that went wrong, or else the last.
func (d *drop) states() *States {
	r := d.shownRestore()
	table := &States{Summary: r.sentence(), Columns: []StateColumn{}, Changes: []Change{}}
	for _, change := range d.changesWhileAway() {
		table.Changes = append(table.Changes, Change{
			At: d.position(change, 0), What: change.What, Patch: string(change.Patch), Harmful: change.Harmful,
		})
	}
	var columns []map[string]string
	add := func(name, title string, state json.RawMessage, from *timeline.Entry) {
		var value any
		if decodeState(state, &value) != nil {
			return
		}
		column := StateColumn{Name: name, Title: title}
		if from != nil {
			column.Tick = from.Tick
		}
		cells := map[string]string{}
		flatten("", value, cells)
		table.Columns, columns = append(table.Columns, column), append(columns, cells)
	}
	add("before", "Before the drop", stateOf(r.before), r.before)
	add("held", "Held", stateOf(r.held), r.held)
	if len(table.Changes) > 0 {
		add("changed", "Changed while away", r.changed, nil)
	}
	add("expected", "Expected", r.expected, nil)
	add("restored", "Restored", stateOf(r.restored), r.restored)
	if len(columns) == 0 && len(table.Changes) == 0 {
		return nil
	}
	rows := stateRows(columns, r.wrongPaths(), d.IgnorePaths)
	table.Rows, table.MoreRows = rows[:min(len(rows), maxStateRows)], max(len(rows)-maxStateRows, 0)
	return table
}

func (d *drop) shownRestore() restore {
	var shown restore
	for _, r := range d.restores {
		if len(r.paths) > 0 || r.stale() {
			return r
		}
		if r.restored != nil || shown.restored == nil {
			shown = r
		}
	}
	return shown
}

func (r restore) sentence() string {
	switch {
	case r.behind() > 0 && len(r.paths) == 0:
		return "The held state is older than the client's last one" + at(r.rolledBack) + "."
	case stateOf(r.restored) == nil:
		return "The report has no restored state to compare."
	case r.expected != nil && len(r.paths) > 0:
		return "The restored state differs from the expected one" + at(r.paths) + "."
	case r.expected != nil:
		return "The restored state is the expected one."
	case len(r.paths) > 0:
		return "The restored state differs from the client's last one" + at(r.paths) + ". The report does not say what to expect."
	case stateOf(r.before) != nil:
		return "The restored state is the client's last one."
	default:
		return "The report has nothing to compare the restored state with."
	}
}

// flatten gives each path its value as JSON text. A list of plain values stays
// in one piece, as it reads best that way.
func flatten(path string, value any, cells map[string]string) {
	object, _ := value.(map[string]any)
	list, _ := value.([]any)
	isObject := func(element any) bool { _, is := element.(map[string]any); return is }
	switch {
	case len(object) > 0:
		for name, member := range object {
			flatten(path+"/"+strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1"), member, cells)
		}
	case slices.ContainsFunc(list, isObject):
		for i, element := range list {
			flatten(path+"/"+strconv.Itoa(i), element, cells)
		}
	default:
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // it was decoded from JSON, so it encodes
		cells[path] = strings.TrimSpace(text.String())
	}
}

func stateRows(columns []map[string]string, differing, ignored []string) []StateRow {
	paths := map[string]string{}
	for _, cells := range columns {
		maps.Copy(paths, cells)
	}
	rows := make([]StateRow, 0, len(paths))
	for path := range paths {
		row := StateRow{Path: path, Ignored: underAny(path, ignored)}
		for _, cells := range columns {
			row.Values = append(row.Values, cells[path])
			row.Varies = row.Varies || cells[path] != row.Values[0]
		}
		row.Differs = row.Varies && !row.Ignored && slices.ContainsFunc(differing, func(other string) bool {
			return under(path, other) || under(other, path)
		})
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b StateRow) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Path, b.Path))
	})
	return rows
}

func (row StateRow) rank() int {
	switch {
	case row.Differs:
		return 0
	case row.Varies:
		return 1
	default:
		return 2
	}
}
