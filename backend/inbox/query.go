package inbox

import (
	"slices"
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
	clauses []clause // all must hold
}

// clause holds if the field has any of the values or falls in any of the spans.
type clause struct {
	field   field
	negated bool
	values  []value
	spans   []span
}

// value is text to match. A prefix with no text matches any value.
type value struct {
	text   string
	quoted bool
	prefix bool
	exact  bool // letter case counts
}

func (v value) matches(text string) bool {
	if v.exact {
		return text == v.text
	}
	if v.prefix && len(text) > len(v.text) {
		text = text[:len(v.text)]
	}
	return strings.EqualFold(text, v.text)
}

func (v value) isAny() bool { return v.prefix && v.text == "" }

// ParseQuery reads a search such as `source:eu gap:30s..35s -platform:ios sword`.
// Relative times count back from now.
func ParseQuery(text string, now time.Time) (Query, error) {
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
		q.clauses = append(q.clauses, c)
	}
	return q, nil
}

// InSource narrows a query to one source.
func (q Query) InSource(name string) Query {
	return q.and(clause{field: fieldNamed(fieldSource), values: []value{{text: name, exact: true}}})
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
	return q.and(clause{field: fieldNamed("at"), spans: []span{period}})
}

func (q Query) and(c clause) Query {
	return Query{append(slices.Clip(q.clauses), c)}
}

// partition parts the clauses that pass a test from the rest.
func (q Query) partition(test func(clause) bool) (passed, rest Query) {
	for _, c := range q.clauses {
		if test(c) {
			passed = passed.and(c)
		} else {
			rest = rest.and(c)
		}
	}
	return passed, rest
}
