package inbox

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
)

const (
	maxFacets      = 40
	maxFacetValues = 20
)

// Facet is one field's commonest values among the reports that match.
type Facet struct {
	Field     string       `json:"field" doc:"As it is written in a search."`
	Attribute bool         `json:"attribute" doc:"The field is a sender's own."`
	Count     int          `json:"count" doc:"The sum over all its values."`
	Distinct  int          `json:"distinct" doc:"How many values it has, listed or not."`
	Values    []FacetValue `json:"values" nullable:"false" doc:"Commonest first."`
}

// FacetValue is one value of a Facet.
type FacetValue struct {
	Value string `json:"value"`
	Count int    `json:"count"`
	Query string `json:"query" doc:"The search term that selects it."`
}

// tally is the values of one field.
type tally struct {
	count, distinct int
	commonest       *leaders[FacetValue]
}

// tallies counts the wanted terms among the matching reports, by stored field name.
func (in *Inbox) tallies(ctx context.Context, q Query, wanted func(term) bool) (map[string]*tally, error) {
	byField := map[string]*tally{}
	return byField, in.search(ctx, q, func(x *index, f filter) {
		counts := make([]uint32, len(x.terms))
		for e := range x.matching(f) {
			for _, id := range e.terms {
				counts[id]++
			}
		}
		for id, t := range x.terms {
			if counts[id] == 0 || !wanted(t) {
				continue
			}
			field := byField[t.field]
			if field == nil {
				field = &tally{commonest: newLeaders(maxFacetValues, commonestFirst)}
				byField[t.field] = field
			}
			field.count += int(counts[id])
			field.distinct++
			field.commonest.offer(FacetValue{Value: t.value, Count: int(counts[id])})
		}
	})
}

func commonestFirst(a, b FacetValue) int {
	return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Value, b.Value))
}

func (t term) isAttribute() bool { return strings.HasPrefix(t.field, attributePrefix) }

// query is the search that selects a term.
func (t term) query() string { return quote(typedName(t.field)) + ":" + quote(t.value) }

// Facets counts the matching reports by each field, then by each attribute.
func (in *Inbox) Facets(ctx context.Context, q Query) ([]Facet, error) {
	own := []string{fieldFinding, fieldClass, fieldOutcome, fieldReason, fieldCause, fieldKind, fieldSource}
	byField, err := in.tallies(ctx, q, func(t term) bool { return t.isAttribute() || slices.Contains(own, t.field) })
	if err != nil {
		return nil, err
	}
	facets := []Facet{}
	for _, name := range slices.Concat(own, attributesByUse(byField)) {
		field := byField[name]
		if field == nil || len(facets) == maxFacets {
			continue
		}
		values := field.commonest.sorted()
		for i := range values {
			values[i].Query = term{name, values[i].Value}.query()
		}
		facets = append(facets, Facet{typedName(name), !slices.Contains(own, name), field.count, field.distinct, values})
	}
	return facets, nil
}

// attributesByUse puts first the attributes that most reports have and that part them most simply.
func attributesByUse(byField map[string]*tally) []string {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(byField)), func(name string) bool { return !term{field: name}.isAttribute() })
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(byField[b].count, byField[a].count), cmp.Compare(byField[a].distinct, byField[b].distinct), cmp.Compare(a, b))
	})
	return names
}

// AttributeNames lists, in order, the attributes that the matching reports have.
func (in *Inbox) AttributeNames(ctx context.Context, q Query) ([]string, error) {
	byField, err := in.tallies(ctx, q, term.isAttribute)
	names := make([]string, 0, len(byField))
	for name := range byField {
		names = append(names, strings.TrimPrefix(name, attributePrefix))
	}
	slices.Sort(names)
	return names, err
}
