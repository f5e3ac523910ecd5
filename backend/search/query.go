// Package search reads the language of the search box. It knows what a search
// asks for, and nothing of how reports are stored.
package search

import (
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone database of its own

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	maxQueryBytes = 2000
	maxClauses    = 32
)

// Query is a parsed search. The zero Query matches every report.
type Query struct {
	Clauses []Clause // all must hold
}

// Clause holds if the field has any of the values or falls in any of the ranges.
type Clause struct {
	Field    Field
	Negated  bool
	Values   []Value
	spans    []span
	versions []versionRange
}

// Value is text to match. A prefix with no text matches any value.
type Value struct {
	Text   string
	Prefix bool
	quoted bool
	exact  bool // letter case counts
}

// Matches says whether text is the value, or starts with a prefix.
func (v Value) Matches(text string) bool {
	if v.exact {
		return text == v.Text
	}
	if v.Prefix && len(text) > len(v.Text) {
		text = text[:len(v.Text)]
	}
	return strings.EqualFold(text, v.Text)
}

// IsAny is true of a lone star.
func (v Value) IsAny() bool { return v.Prefix && v.Text == "" }

// Parse reads a search such as `source:eu gap:30s..35s -platform:ios sword`.
// Relative times count back from now. Dates are in UTC unless the search names a timezone.
func Parse(text string, now time.Time) (Query, error) {
	if len(text) > maxQueryBytes {
		return Query{}, reconnect.Errorf(reconnect.ErrInvalid,
			"a search is at most %d bytes long, not %d", maxQueryBytes, len(text))
	}
	words := splitWords(text)
	if len(words) > maxClauses {
		return Query{}, reconnect.Errorf(reconnect.ErrInvalid, "a search has at most %d parts, not %d", maxClauses, len(words))
	}
	zone, err := zoneOf(words)
	if err != nil {
		return Query{}, err
	}
	var q Query
	for _, w := range slices.DeleteFunc(words, namesZone) {
		c, err := parseClause(w, now.In(zone))
		if err != nil {
			return Query{}, reconnect.Errorf(reconnect.ErrInvalid, "cannot search for %s: %w", text[w.start:w.end], err)
		}
		q.Clauses = append(q.Clauses, c)
	}
	return q, nil
}

func namesZone(w word) bool { return strings.EqualFold(w.name, timezone) }

// zoneOf gives the last zone that the words name.
func zoneOf(words []word) (*time.Location, error) {
	for _, w := range slices.Backward(words) {
		if !namesZone(w) {
			continue
		}
		zone, err := time.LoadLocation(w.values[0].Text)
		if err != nil || w.negated || len(w.values) > 1 {
			return nil, reconnect.Errorf(reconnect.ErrInvalid,
				"%.80q is not one time zone, such as Europe/Berlin; for an attribute, write attr.timezone", w.values[0].Text)
		}
		return zone, nil
	}
	return time.UTC, nil
}

// InSource narrows a query to one source.
func (q Query) InSource(name string) Query {
	return q.and(Clause{Field: fieldNamed(Source), Values: []Value{{Text: name, exact: true}}})
}

// InIssue narrows a query to one issue.
func (q Query) InIssue(id string) Query {
	return q.and(Clause{Field: fieldNamed(Issue), Values: []Value{{Text: id, exact: true}}})
}

// Between narrows a query to the drops from one time up to, but not at, another.
// A zero time leaves that end open.
func (q Query) Between(from, to time.Time) Query {
	period := everything()
	if !from.IsZero() {
		period.from = float64(from.UnixMilli())
	}
	if !to.IsZero() {
		period.to = float64(to.UnixMilli() - 1)
	}
	return q.and(Clause{Field: fieldNamed("at"), spans: []span{period}})
}

func (q Query) and(c Clause) Query {
	return Query{append(slices.Clip(q.Clauses), c)}
}

// Partition parts the clauses that pass a test from the rest.
func (q Query) Partition(test func(Clause) bool) (passed, rest Query) {
	for _, c := range q.Clauses {
		if test(c) {
			passed = passed.and(c)
		} else {
			rest = rest.and(c)
		}
	}
	return passed, rest
}

// MatchesValue says whether text is one of the values, or in one of the ranges.
func (c Clause) MatchesValue(text string) bool {
	if len(c.spans) > 0 {
		if n, err := strconv.ParseFloat(text, 64); err == nil && c.Covers(n) {
			return true
		}
	}
	return c.MatchesText(text) || slices.ContainsFunc(c.versions, func(r versionRange) bool { return r.has(text) })
}

// MatchesText says whether text is one of the values.
func (c Clause) MatchesText(text string) bool {
	return slices.ContainsFunc(c.Values, func(v Value) bool { return v.Matches(text) })
}

// DescribesIssue tells the clauses that can be asked of an issue itself.
func (c Clause) DescribesIssue() bool {
	return c.Field.Type == StatusField || slices.Contains([]string{Finding, Class, Issue}, c.Field.Name)
}

// IsAboutIssues is true of a query that wants an issue, as `is:open` and `has:issue` do. All
// its clauses that describe an issue must then hold of the same one.
func (q Query) IsAboutIssues() bool {
	return slices.ContainsFunc(q.Clauses, func(c Clause) bool {
		anyIssue := c.Field.Name == Issue && slices.ContainsFunc(c.Values, Value.IsAny)
		return !c.Negated && (c.Field.Type == StatusField || anyIssue)
	})
}

// Mentions says whether the query has a clause about a field.
func (q Query) Mentions(field string) bool {
	return slices.ContainsFunc(q.Clauses, func(c Clause) bool { return strings.EqualFold(c.Field.Name, field) })
}
