package inbox

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// filter is a query compiled against an index: the tests that an entry must pass.
type filter []func(entry) bool

func (f filter) passes(e entry) bool {
	for _, test := range f {
		if !test(e) {
			return false
		}
	}
	return true
}

func (q Query) compile(ctx context.Context, db querier, x *index) (filter, error) {
	f := make(filter, len(q.clauses))
	for i, c := range q.clauses {
		test, err := c.compile(ctx, db, x)
		if err != nil {
			return nil, err
		}
		f[i] = test
		if c.negated {
			f[i] = func(e entry) bool { return !test(e) }
		}
	}
	return f, nil
}

// compile judges each distinct term once, so that a report costs only a look-up.
func (c clause) compile(ctx context.Context, db querier, x *index) (func(entry) bool, error) {
	anyValue := slices.ContainsFunc(c.values, value.isAny)
	switch {
	case c.field.typ == timeField:
		return func(e entry) bool { return c.covers(float64(e.at)) }, nil
	case c.field.typ == durationField:
		return func(e entry) bool {
			ms := e.figures[c.field.figure]
			return ms != unknownFigure && c.covers(float64(ms))
		}, nil
	case c.field.name == "player" && anyValue:
		return func(e entry) bool { return e.player != 0 }, nil
	case c.field.typ == columnField, c.field.typ == textField && !anyValue:
		keys, err := c.reportKeys(ctx, db)
		return func(e entry) bool { return keys.has(int(e.key)) }, err
	case c.field.typ == statusField:
		issues, err := c.issueTerms(ctx, db, x)
		return func(e entry) bool { return issues.hasAny(e.terms) }, err
	default:
		terms := x.terms.where(c.termTest())
		return func(e entry) bool { return terms.hasAny(e.terms) }, nil
	}
}

func (c clause) termTest() termTest {
	return termTest{func(field string) bool { return strings.EqualFold(field, c.field.name) }, c.matchesValue}
}

func (c clause) matchesValue(text string) bool {
	if len(c.spans) > 0 {
		if n, err := strconv.ParseFloat(text, 64); err == nil && c.covers(n) {
			return true
		}
	}
	return c.matchesText(text)
}

func (c clause) matchesText(text string) bool {
	return slices.ContainsFunc(c.values, func(v value) bool { return v.matches(text) })
}

// reportKeys asks SQLite for what the index does not hold. The keys come back as
// one string, because the driver takes longer over a row than SQLite does.
func (c clause) reportKeys(ctx context.Context, db querier) (bitset, error) {
	var keys bitset
	for _, v := range c.values {
		query, args := c.field.keysQuery(v)
		lists, err := collect(ctx, db, column[string], query, args...)
		if err != nil {
			return nil, err
		}
		for text := range strings.FieldsSeq(strings.Join(lists, " ")) {
			key, err := strconv.Atoi(text)
			if err != nil {
				return nil, err
			}
			keys.add(key)
		}
	}
	return keys, nil
}

func (f field) keysQuery(v value) (query string, args []any) {
	const selectKeys = "SELECT coalesce(group_concat(rowid, ' '), '') FROM "
	if f.typ == columnField {
		return selectKeys + "reports WHERE " + f.columnBetween(), []any{v.text, v.last()}
	}
	phrase := asPhrase(v.text)
	if v.prefix {
		phrase += "*"
	}
	// People paste a player's or a report's ID with no field name.
	return selectKeys + "messages WHERE messages MATCH ?1 UNION ALL " +
		selectKeys + "reports WHERE player = ?2 AND player != '' UNION ALL " +
		selectKeys + "reports WHERE id = ?2", []any{phrase, v.text}
}

// columnBetween is an SQL condition that the column's partial index can answer.
func (f field) columnBetween() string {
	return f.name + " BETWEEN ? AND ? AND " + f.name + " != ''"
}

// last is the greatest text that the value matches, letter case included.
func (v value) last() string {
	if v.prefix {
		return v.text + string(utf8.MaxRune)
	}
	return v.text
}

// describesIssue tells the clauses that can be asked of an issue itself.
func (c clause) describesIssue() bool {
	return c.field.typ == statusField || slices.Contains([]string{fieldFinding, fieldClass, fieldIssue}, c.field.name)
}

// issueTerms is the set of issues that such a clause describes, its negation aside.
func (c clause) issueTerms(ctx context.Context, db querier, x *index) (bitset, error) {
	if c.field.name == fieldIssue {
		return x.terms.where(c.termTest()), nil
	}
	condition := c.field.name + " IN wanted"
	if c.field.typ == statusField {
		condition = "status IN wanted OR regressed AND '" + regressed + "' IN wanted"
	}
	wanted := slices.DeleteFunc(slices.Clone(c.field.choices), func(choice string) bool { return !c.matchesText(choice) })
	ids, err := collect(ctx, db, column[string],
		"WITH wanted AS (SELECT value FROM json_each(?)) SELECT coalesce(group_concat(id, ' '), '') FROM issues WHERE "+condition, jsonList(wanted))
	if err != nil {
		return nil, err
	}
	return x.terms.setOf(fieldIssue, strings.FieldsSeq(ids[0])), nil
}
