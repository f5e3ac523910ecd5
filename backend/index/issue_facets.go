package index

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/search"
)

// FacetsInIssues is Facets, but in a search about issues a report counts under only
// those of its findings whose issues the search describes.
func (s Selection) FacetsInIssues() ([]Facet, error) {
	facets := s.Facets()
	if !s.query.IsAboutIssues() {
		return facets, nil
	}
	byOutline := make([]int, len(s.x.outlines.spans))
	for e := range s.x.matching(s.filter) {
		byOutline[e.outline]++
	}
	for i := range facets {
		facet := &facets[i]
		if facet.Field != search.Finding && facet.Field != search.Class {
			continue
		}
		facet.Count = 0
		for j := range facet.Values {
			value := &facet.Values[j]
			ids, err := s.lookup.IssueIDs(search.Field{Name: facet.Field}, []string{value.Value})
			if err != nil {
				return nil, err
			}
			issues := s.x.outlines.terms.setOf(search.Issue, slices.Values(ids))
			issues.keep(s.issues.has)
			value.Count = 0
			for id, outline := range s.x.outlines.each() {
				if issues.hasAny(outline.issues) {
					value.Count += byOutline[id]
				}
			}
			facet.Count += value.Count
		}
		listed := len(facet.Values)
		facet.Values = slices.DeleteFunc(facet.Values, func(v FacetValue) bool { return v.Count == 0 })
		facet.Distinct -= listed - len(facet.Values)
		slices.SortFunc(facet.Values, commonestFirst)
	}
	return slices.DeleteFunc(facets, func(f Facet) bool { return len(f.Values) == 0 }), nil
}
