package ingest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// alias is another tool's name for a field. It stands in only where the field's own name is absent.
type alias struct {
	field string
	rank  int           // of several aliases for one field, the lowest wins
	unit  time.Duration // of a duration's bare numbers; 0 if the name gives none
	zone  string        // of a time, if the name gives one
}

// aliases is the one table of names, for CSV and JSON, reports and events. Its keys are in snake case.
var aliases = func() map[string]alias {
	table := map[string]alias{}
	add := func(a alias, names ...string) {
		for _, name := range names {
			if a.rank = len(table); name != a.field {
				table[name] = a
			}
		}
	}
	for _, name := range []string{
		"at", "timestamp", "event_timestamp", "event_time", "datetime", "date_time", "created_at", "ts", "time", "date",
	} {
		add(alias{field: "at"}, name, name+"_iso", name+"_unix", name+"_epoch", name+"_ms", name+"_s")
		add(alias{field: "at", zone: "UTC"}, name+"_utc", name+"_gmt", "utc_"+name)
	}
	add(alias{field: "player"}, "player_id", "playerid", "user_id", "userid")
	add(alias{field: "match"}, "match_id", "matchid")
	add(alias{field: "session"}, "session_id", "sessionid")
	for _, name := range []string{
		"gap", "noticed", "token_age", "match_time", "grace", "grace_period", "token_lifetime", "token_renew",
		"heartbeat_timeout",
	} {
		field := strings.TrimSuffix(name, "_period") + "_ms"
		for _, unit := range []struct {
			size  time.Duration
			words string
		}{
			{time.Millisecond, "ms msec millis milliseconds"}, {time.Second, "s sec secs seconds"},
			{time.Minute, "min mins minutes"},
		} {
			for word := range strings.FieldsSeq(unit.words) {
				add(alias{field: field, unit: unit.size}, name+"_"+word, name+"_in_"+word)
			}
		}
		add(alias{field: field}, name)
	}
	return table
}()

var nameAndZone = regexp.MustCompile(`^(.+?) *[(\[](.+)[)\]]$`)

// aliasOf looks up a name, given as written and in snake case.
func aliasOf(written, name string) (alias, bool) {
	if a, ok := aliases[name]; ok || !strings.ContainsAny(written, "([") {
		return a, ok
	}
	// As in "Time (Europe/Berlin)". A remark that names no zone, such as "(yyyy-mm-dd)", is left aside.
	if parts := nameAndZone.FindStringSubmatch(written); parts != nil {
		if a, ok := aliases[snakeCase(parts[1])+"_iso"]; ok {
			if zoneLike.MatchString(parts[2]) {
				a.zone = parts[2]
			}
			return a, true
		}
	}
	return alias{}, false
}

var zoneLike = regexp.MustCompile(`^([A-Z]{1,4}T|(?i:local.*|.+ time|(utc|gmt)? ?[-+−][\d:]+)|[A-Z][a-z]+/[A-Z].+)$`)

// respell gives a value as the field's own name would have it.
func (d *decoder) respell(a alias, value gjson.Result) (gjson.Result, error) {
	switch {
	case a.zone != "":
		locale, err := d.locale.within(a.zone)
		if err != nil {
			return value, err
		}
		at, err := (&decoder{locale: locale}).moment(value)
		return stringValue(at.Format(time.RFC3339Nano)), err
	case !strings.HasSuffix(a.field, "_ms") || a.unit == time.Millisecond:
		return value, nil
	}
	number, err := value.Num, error(nil)
	if value.Type != gjson.Number {
		if point, comma := readings(strings.TrimSpace(value.Str)); point == nil && comma == nil {
			return value, nil // it has a unit of its own, or is no duration
		}
		number, err = d.locale.number(value.Str)
	}
	if a.unit == 0 {
		return value, invalid("%.40q has no unit: write it as 12s, or end the name in (s) or (ms)", value.String())
	}
	number *= float64(a.unit.Milliseconds())
	return gjson.Result{Type: gjson.Number, Num: number, Raw: strconv.FormatFloat(number, 'f', -1, 64)}, err
}

// column is what a CSV column, or a key of a JSON object, stands for.
type column struct {
	name  string // a field's or an attribute's
	alias alias  // zero unless the name stands in for a field
}

// resolveNames gives each field that is missing to the best alias for it.
func resolveNames(written []string, isField func(string) bool) []column {
	columns := make([]column, len(written))
	var candidates []int
	for i, name := range written {
		if columns[i].name = name; !strings.HasPrefix(name, attributeColumn) {
			columns[i].name = snakeCase(name)
		}
		if a, ok := aliasOf(name, columns[i].name); ok && isField(a.field) {
			columns[i].alias, candidates = a, append(candidates, i)
		}
	}
	slices.SortStableFunc(candidates, func(a, b int) int { return cmp.Compare(columns[a].alias.rank, columns[b].alias.rank) })
	for _, i := range candidates {
		if field := columns[i].alias.field; indexOf(columns, field) < 0 {
			columns[i].name = field
		} else {
			columns[i].alias = alias{}
		}
	}
	return columns
}

func indexOf(columns []column, name string) int {
	return slices.IndexFunc(columns, func(c column) bool { return c.name == name })
}

var timeOfDay = regexp.MustCompile(`^\d\d?:\d\d`)

// dateAndTime finds the columns of a time of day and of its date. Either may be -1.
func dateAndTime(columns []column) (date, at int) {
	date = slices.IndexFunc(columns, func(c column) bool { return c.name == "date" || strings.HasPrefix(c.name, "date_") })
	return date, indexOf(columns, "at")
}

// eachNamed visits the fields of an object under the names that they stand for, in snake case.
// From a sender, an alias whose value is not such a field's keeps its own name: a game may have
// sent a "time" of its own for years. In a file that would be a misreading, and is an error.
func (d *decoder) eachNamed(
	object gjson.Result, isField func(string) bool, visit func(name string, value gjson.Result) error,
) error {
	var aliased bool
	err := eachField(object, func(written string, value gjson.Result) error {
		name := snakeCase(written)
		if _, ok := aliasOf(written, name); ok {
			aliased = true
			return nil
		}
		return visit(name, value)
	})
	if err != nil || !aliased {
		return err
	}
	names, values := fieldsOf(object)
	columns := resolveNames(names, isField)
	if date, at := dateAndTime(columns); min(date, at) >= 0 && timeOfDay.MatchString(values[at].Str) {
		values[at], values[date] = stringValue(values[date].String()+" "+values[at].Str), gjson.Result{}
	}
	for i, c := range columns {
		own := snakeCase(names[i])
		if _, ok := aliasOf(names[i], own); !ok || !values[i].Exists() {
			continue
		}
		value, err := d.respell(c.alias, values[i])
		if err == nil {
			err = visit(c.name, value)
		}
		if err != nil && !d.inFile {
			err = visit(own, values[i])
		}
		if err != nil {
			return fmt.Errorf("%.64s: %w", names[i], err)
		}
	}
	return nil
}

// fieldsOf lists the fields of an object that hold something.
func fieldsOf(object gjson.Result) (names []string, values []gjson.Result) {
	_ = eachField(object, func(name string, value gjson.Result) error { // anything else has no fields
		names, values = append(names, name), append(values, value)
		return nil
	})
	return names, values
}
