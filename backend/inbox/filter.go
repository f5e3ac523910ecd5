package inbox

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rejoin-console/rejoin/backend/search"
)

// filter is a query compiled against an index.
type filter struct {
	tests   []func(entry) bool // that an entry must pass
	periods []search.Clause    // some of those tests, which can rule out a whole page
}

func allOf(tests ...func(entry) bool) filter { return filter{tests: tests} }

func (f filter) mayMatchOn(p *page) bool {
	return !slices.ContainsFunc(f.periods, func(c search.Clause) bool { return !c.Overlaps(float64(p.earliest), float64(p.latest)) })
}

func (f filter) passes(e entry) bool {
	for _, test := range f.tests {
		if !test(e) {
			return false
		}
	}
	return true
}

func (x *index) compile(ctx context.Context, db querier, q search.Query) (filter, error) {
	var f filter
	for _, c := range q.Clauses {
		test, err := x.compileClause(ctx, db, c)
		if err != nil {
			return f, err
		}
		if c.Negated {
			f.tests = append(f.tests, func(e entry) bool { return !test(e) })
			continue
		}
		if f.tests = append(f.tests, test); c.Field.Type == search.TimeField {
			f.periods = append(f.periods, c)
		}
	}
	return f, nil
}

// compileClause judges each distinct term once, so that a report costs only a look-up.
func (x *index) compileClause(ctx context.Context, db querier, c search.Clause) (func(entry) bool, error) {
	anyValue := slices.ContainsFunc(c.Values, search.Value.IsAny)
	switch {
	case c.Field.Type == search.TimeField:
		return func(e entry) bool { return c.Covers(float64(e.at)) }, nil
	case c.Field.Type == search.DurationField:
		figure := figureNamed(c.Field.Name)
		return func(e entry) bool {
			ms := e.figures[figure]
			return ms != unknownFigure && c.Covers(float64(ms))
		}, nil
	case c.Field.Name == playerField:
		return withPlayerIn(x.playersMatching(c.Values...)), nil
	case c.Field.Type == search.IDField:
		keys, err := reportKeys(ctx, db, c)
		return withKeyIn(keys), err
	case c.Field.Type == search.TextField && !anyValue:
		// People paste a player's or a report's ID with no field name.
		var texts []string
		for _, v := range c.Values {
			texts = append(texts, v.Text)
		}
		keys, err := reportKeys(ctx, db, c)
		named, ofPlayer := withKeyIn(keys), withPlayerIn(x.players.setOf(playerField, slices.Values(texts)))
		return func(e entry) bool { return named(e) || ofPlayer(e) }, err
	case c.Field.Type == search.StatusField:
		issues, err := x.issuesDescribedBy(ctx, db, c)
		return x.outlines.withAny(issues), err
	case search.IsAttribute(c.Field.Name):
		attributes := x.attributes.matching(c)
		return func(e entry) bool { return attributes.hasAny(e.attributes) }, nil
	default:
		return x.outlines.withAny(x.outlines.terms.matching(c)), nil
	}
}

func withKeyIn(keys bitset) func(entry) bool {
	return func(e entry) bool { return keys.has(int(e.key)) }
}

func withPlayerIn(players bitset) func(entry) bool {
	return func(e entry) bool { return e.player != 0 && players.has(int(e.player-1)) }
}

func (x *index) playersMatching(values ...search.Value) bitset {
	return x.players.where(termTest{is(playerField), func(name string) bool {
		return slices.ContainsFunc(values, func(v search.Value) bool { return name == v.Text || v.Prefix && strings.HasPrefix(name, v.Text) })
	}})
}

func (d *dictionary) matching(c search.Clause) bitset {
	return d.where(termTest{isFold(c.Field.Name), c.MatchesValue})
}

func isFold(text string) func(string) bool {
	return func(other string) bool { return strings.EqualFold(other, text) }
}

// reportKeys asks SQLite for what the index does not hold. The keys come back as
// one string, because the driver takes longer over a row than SQLite does.
func reportKeys(ctx context.Context, db querier, c search.Clause) (bitset, error) {
	var keys bitset
	for _, v := range c.Values {
		query, args := keysQuery(c.Field, v)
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

// issuesDescribedBy is the set of issues that a clause describes, its negation aside.
func (x *index) issuesDescribedBy(ctx context.Context, db querier, c search.Clause) (bitset, error) {
	if c.Field.Name == search.Issue {
		return x.outlines.terms.matching(c), nil
	}
	condition := c.Field.Name + " IN wanted"
	if c.Field.Type == search.StatusField {
		condition = "status IN wanted OR regressed AND '" + regressed + "' IN wanted"
	}
	wanted := slices.DeleteFunc(slices.Clone(c.Field.Choices), func(choice string) bool { return !c.MatchesText(choice) })
	ids, err := collect(ctx, db, column[string],
		"WITH wanted AS (SELECT value FROM json_each(?)) SELECT coalesce(group_concat(id, ' '), '') FROM issues WHERE "+condition, jsonList(wanted))
	if err != nil {
		return nil, err
	}
	return x.outlines.terms.setOf(search.Issue, strings.FieldsSeq(ids[0])), nil
}
