// Package search reads the language of the search box. It knows what a search
// asks for, and nothing of how reports are stored.
package search

import (
	"slices"
	"strconv"
	"strings"
	"time"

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

// Clause holds if the field has any of the values or falls in any of the spans.
type Clause struct {
	Field   Field
	Negated bool
	Values  []Value
	spans   []span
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
// Relative times count back from now.
func Parse(text string, now time.Time) (Query, error) {
	if len(text) > maxQueryBytes {
		return Query{}, reconnect.Errorf(reconnect.ErrInvalid, "a search is at most %d bytes long, not %d", maxQueryBytes, len(text))
	}
	words := splitWords(text)
	if len(words) > maxClauses {
		return Query{}, reconnect.Errorf(reconnect.ErrInvalid, "a search has at most %d parts, not %d", maxClauses, len(words))
	}
	var q Query
	for _, w := range words {
		c, err := parseClause(w, now)
		if err != nil {
			return Query{}, reconnect.Errorf(reconnect.ErrInvalid, "cannot search for %s: %w", text[w.start:w.end], err)
		}
		q.Clauses = append(q.Clauses, c)
	}
	return q, nil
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

// MatchesValue says whether text is one of the values, or a number in one of the spans.
func (c Clause) MatchesValue(text string) bool {
	if len(c.spans) > 0 {
		if n, err := strconv.ParseFloat(text, 64); err == nil && c.Covers(n) {
			return true
		}
	}
	return c.MatchesText(text)
}

// MatchesText says whether text is one of the values.
func (c Clause) MatchesText(text string) bool {
	return slices.ContainsFunc(c.Values, func(v Value) bool { return v.Matches(text) })
}

// DescribesIssue tells the clauses that can be asked of an issue itself.
func (c Clause) DescribesIssue() bool {
	return c.Field.Type == StatusField || slices.Contains([]string{Finding, Class, Issue}, c.Field.Name)
}
