package explain

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rejoin-console/rejoin/backend/jsonstate"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

const maxStateRows = 500

// states tabulates the first restore that went wrong, or else the last.
func (d drop) states() *States {
	r := d.shownRestore()
	table := &States{Summary: stateSentence(r), Columns: []StateColumn{}, Changes: []Change{}}
	for _, change := range d.ChangesWhileAway() {
		table.Changes = append(table.Changes, Change{
			At: d.position(change, 0), What: change.What, Patch: string(change.Patch), Harmful: change.Harmful,
		})
	}
	var columns []map[string]string
	add := func(name, title string, state json.RawMessage, from *timeline.Entry) {
		var value any
		if jsonstate.Decode(state, &value) != nil {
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
	add("before", "Before the drop", r.Before.StateOrNil(), r.Before)
	add("held", "Held", r.Held.StateOrNil(), r.Held)
	if len(table.Changes) > 0 {
		add("changed", "Changed while away", r.Changed, nil)
	}
	add("expected", "Expected", r.Expected, nil)
	add("restored", "Restored", r.Restored.StateOrNil(), r.Restored)
	if len(columns) == 0 && len(table.Changes) == 0 {
		return nil
	}
	rows := stateRows(columns, r.WrongPaths(), d.IgnorePaths)
	table.Rows, table.MoreRows = rows[:min(len(rows), maxStateRows)], max(len(rows)-maxStateRows, 0)
	return table
}

func (d drop) shownRestore() timeline.Restore {
	var shown timeline.Restore
	for _, r := range d.Restores() {
		if len(r.Paths) > 0 || r.Stale() {
			return r
		}
		if r.Restored != nil || shown.Restored == nil {
			shown = r
		}
	}
	return shown
}

func stateSentence(r timeline.Restore) string {
	switch {
	case r.Behind() > 0 && len(r.Paths) == 0:
		return "The held state is older than the client's last one" + jsonstate.Where(r.RolledBack) + "."
	case r.Restored.StateOrNil() == nil:
		return "The report has no restored state to compare."
	case r.Expected != nil && len(r.Paths) > 0:
		return "The restored state differs from the expected one" + jsonstate.Where(r.Paths) + "."
	case r.Expected != nil:
		return "The restored state is the expected one."
	case len(r.Paths) > 0:
		return "The restored state differs from the client's last one" + jsonstate.Where(r.Paths) +
			". The report does not say what to expect."
	case r.Before.StateOrNil() != nil:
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
		row := StateRow{Path: path, Ignored: jsonstate.UnderAny(path, ignored)}
		for _, cells := range columns {
			row.Values = append(row.Values, cells[path])
			row.Varies = row.Varies || cells[path] != row.Values[0]
		}
		row.Differs = row.Varies && !row.Ignored && slices.ContainsFunc(differing, func(other string) bool {
			return jsonstate.Under(path, other) || jsonstate.Under(other, path)
		})
		row.Short = excerpts(row.Values)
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
