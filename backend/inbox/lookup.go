package inbox

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/store"
)

// lookup asks SQLite for what the index does not hold. Lists come back as one
// string, because the driver takes longer over a row than SQLite does.
type lookup struct{ db store.Querier }

func (l lookup) ReportKeys(field search.Field, value search.Value) ([]int64, error) {
	query, args := keysQuery(field, value)
	lists, err := store.All(l.db, store.Column[string], query, args...)
	if err != nil {
		return nil, err
	}
	var keys []int64
	for text := range strings.FieldsSeq(strings.Join(lists, " ")) {
		key, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, nil
}

func (l lookup) Assignees() ([]string, error) {
	return store.All(l.db, store.Column[string], "SELECT DISTINCT assignee FROM issues WHERE assignee != '' ORDER BY 1")
}

func (l lookup) IssueIDs(field search.Field, choices []string) ([]string, error) {
	condition := field.Name + " IN wanted"
	if field.Name == "is" {
		condition = "status IN wanted OR regressed AND '" + regressed + "' IN wanted"
	}
	ids, _, err := store.One(l.db, store.Column[string], `WITH wanted AS (SELECT value FROM json_each(?))
		SELECT coalesce(group_concat(id, ' '), '') FROM issues WHERE `+condition, store.List(choices))
	return strings.Fields(ids), err
}

func (l lookup) EachTerms(keys []int64, visit func(key int64, terms string)) error {
	var key int64
	var terms string
	return store.Each(l.db, []any{&key, &terms}, func() error { visit(key, terms); return nil },
		"SELECT key, terms FROM reports WHERE key IN (SELECT value FROM json_each(?))", store.List(keys))
}

func keysQuery(f search.Field, v search.Value) (query string, args []any) {
	const selectKeys = "SELECT coalesce(group_concat(rowid, ' '), '') FROM "
	if f.Type == search.IDField {
		return selectKeys + "reports WHERE " + columnBetween(f), []any{v.Text, lastMatch(v)}
	}
	phrase := asPhrase(v.Text)
	if v.Prefix {
		phrase += "*"
	}
	return selectKeys + "messages WHERE messages MATCH ? UNION ALL " + selectKeys + "reports WHERE id = ?", []any{phrase, v.Text}
}

// columnBetween is an SQL condition that the column's partial index can answer.
func columnBetween(f search.Field) string {
	return f.Name + " BETWEEN ? AND ? AND " + f.Name + " != ''"
}

// lastMatch is the greatest text that the value matches, letter case included.
func lastMatch(v search.Value) string {
	if v.Prefix {
		return v.Text + string(utf8.MaxRune)
	}
	return v.Text
}
