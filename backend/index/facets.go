package index

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/search"
)

const (
	maxFacets = 40
	// MaxValues is how many values of one field are listed.
	MaxValues    = 20
	maxSpellings = 5 * MaxValues // the values among which letter case is overlooked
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
	commonest       *topN[FacetValue]
	exact           bool // letter case counts
}

// commonestValues counts as one the values that differ only in letter case, as
// a search does, and spells each as most reports do.
func (t *tally) commonestValues() (values []FacetValue, distinct int) {
	spellings := t.commonest.sorted()
	for _, v := range spellings {
		i := slices.IndexFunc(values, func(other FacetValue) bool { return strings.EqualFold(other.Value, v.Value) })
		if i >= 0 && !t.exact {
			values[i].Count += v.Count
		} else {
			values = append(values, v)
		}
	}
	slices.SortFunc(values, commonestFirst)
	return values[:min(len(values), MaxValues)], t.distinct - len(spellings) + len(values)
}

// termCounts says how many reports have each term of a dictionary.
type termCounts struct {
	terms *dictionary
	byID  []uint32
}

func (x *Index) countTerms(f filter) (ofOutlines, ofAttributes termCounts) {
	byOutline, byAttribute := make([]uint32, len(x.outlines.spans)), make([]uint32, x.attributes.size)
	for e := range x.matching(f) {
		byOutline[e.outline]++
		for _, id := range e.attributes {
			byAttribute[id]++
		}
	}
	byTerm := make([]uint32, x.outlines.terms.size)
	for id, outline := range x.outlines.each() {
		for _, term := range outline.terms {
			byTerm[term] += byOutline[id]
		}
	}
	return termCounts{x.outlines.terms, byTerm}, termCounts{x.attributes, byAttribute}
}

// tallies counts the wanted terms among the matching reports, by stored field name.
func (s Selection) tallies(test termTest) map[string]*tally {
	byField := map[string]*tally{}
	ofOutlines, ofAttributes := s.x.countTerms(s.filter)
	ofOutlines.addTo(byField, test)
	ofAttributes.addTo(byField, test)
	return byField
}

func (c termCounts) addTo(byField map[string]*tally, test termTest) {
	wanted := c.terms.where(test)
	for id, count := range c.byID {
		if count == 0 || !wanted.has(id) {
			continue
		}
		t := c.terms.at(termID(id))
		field := byField[t.field]
		if field == nil {
			field = &tally{commonest: newTopN(maxSpellings, commonestFirst), exact: t.field == search.Source}
			byField[t.field] = field
		}
		field.count += int(count)
		field.distinct++
		field.commonest.offer(FacetValue{Value: t.value, Count: int(count)})
	}
}

func commonestFirst(a, b FacetValue) int {
	return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Value, b.Value))
}

// Facets counts the matching reports by each field, then by each attribute.
func (s Selection) Facets() []Facet {
	own := []string{search.Finding, search.Class, search.Outcome, search.Reason, search.Cause, search.Kind, search.Source}
	isFacet := func(field string) bool { return search.IsAttribute(field) || slices.Contains(own, field) }
	byField := s.tallies(termTest{field: isFacet})
	facets := []Facet{}
	for _, name := range slices.Concat(own, attributesByUse(byField)) {
		field := byField[name]
		if field == nil || len(facets) == maxFacets {
			continue
		}
		values, distinct := field.commonestValues()
		for i := range values {
			values[i].Query = search.Term(name, values[i].Value)
		}
		facets = append(facets, Facet{search.TypedName(name), !slices.Contains(own, name), field.count, distinct, values})
	}
	return facets
}

// attributesByUse puts first the attributes that most reports have and that have the fewest values.
func attributesByUse(byField map[string]*tally) []string {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(byField)), func(name string) bool { return !search.IsAttribute(name) })
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(byField[b].count, byField[a].count),
			cmp.Compare(byField[a].distinct, byField[b].distinct), cmp.Compare(a, b))
	})
	return names
}
