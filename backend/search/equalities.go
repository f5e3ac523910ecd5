package search

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Equalities lists the attributes that the query fixes to some exact values, as
// `connection:cellular` and `platform:ios,android` do.
func (q Query) Equalities() map[string][]string {
	fixed := map[string][]string{}
	for _, c := range q.Clauses {
		if name, values := c.equality(); len(values) > 0 {
			fixed[name] = values
		}
	}
	return fixed
}

// equality gives no values unless the clause fixes an attribute to exact ones.
func (c Clause) equality() (name string, values []string) {
	name, isAttribute := strings.CutPrefix(c.Field.Name, AttributePrefix)
	if !isAttribute || c.Negated || len(c.spans)+len(c.versions) > 0 ||
		slices.ContainsFunc(c.Values, func(v Value) bool { return v.Prefix }) {
		return name, nil
	}
	for _, v := range c.Values {
		values = append(values, v.Text)
	}
	return name, values
}

// ParseEqualities reads a search that may only fix attributes to exact values,
// which is all that a game server can match. A comma may follow each part.
func ParseEqualities(text string) (map[string][]string, error) {
	fixed, named := map[string][]string{}, map[string]bool{}
	for _, w := range splitWords(text) {
		refuse := func(why string) error {
			return reconnect.Errorf(reconnect.ErrInvalid, "cannot choose players by %.80s: %s", text[w.start:w.end], why)
		}
		if last := len(w.values) - 1; last > 0 && w.values[last] == (Value{}) {
			w.values = w.values[:last]
		}
		c, err := parseClause(w, time.Time{})
		name, values := c.equality()
		switch {
		case err != nil:
			return nil, refuse(err.Error())
		case len(values) == 0:
			return nil, refuse("give an attribute and its exact values, as in platform:ios,android")
		case named[strings.ToLower(name)]:
			return nil, refuse("a player has one " + name + "; list its values together, as in platform:ios,android")
		case slices.ContainsFunc(w.values[1:], func(v Value) bool { return !v.quoted && strings.Contains(v.Text, ":") }):
			return nil, refuse("put a space between two attributes, and only a comma between two values")
		}
		fixed[name], named[strings.ToLower(name)] = values, true
	}
	if len(fixed) == 0 {
		return nil, reconnect.Errorf(reconnect.ErrInvalid, "say which players an override is for, as in connection:cellular")
	}
	return fixed, nil
}

// SpellEqualities writes the search that fixes each attribute to its value.
func SpellEqualities(attributes map[string]string) string {
	var terms []string
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		terms = append(terms, Term(AttributePrefix+name, attributes[name]))
	}
	return strings.Join(terms, " ")
}

// WithAttribute narrows a query to the reports whose attribute has one of some values.
func (q Query) WithAttribute(name string, values []string) Query {
	c := Clause{Field: Field{Name: AttributePrefix + name}}
	for _, text := range values {
		c.Values = append(c.Values, Value{Text: text})
	}
	return q.and(c)
}
