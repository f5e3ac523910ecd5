package index

import (
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/search"
)

// Suggestion is one way to go on with a search.
type Suggestion struct {
	Query string `json:"query" doc:"The whole search with this suggestion taken."`
	Label string `json:"label" doc:"The field or value alone."`
	About string `json:"about,omitempty"`
	Count int    `json:"count,omitempty" doc:"Reports that have the value and match the rest of the search."`
}

// Suggest lists the values of a field that begin as typed or, given no field, the fields that do.
func (s Selection) Suggest(field *search.Field, typed search.Value) []Suggestion {
	switch {
	case field == nil:
		return s.suggestFields(typed)
	case field.Name == search.Player:
		return s.suggestPlayers(typed)
	default:
		return s.suggestValues(*field, typed)
	}
}

func (s Selection) suggestFields(typed search.Value) []Suggestion {
	suggestions := []Suggestion{}
	for _, f := range search.Fields() {
		if typed.Matches(f.Name) {
			suggestions = append(suggestions, Suggestion{Label: f.Name, About: f.About})
		}
	}
	byField := s.tallies(termTest{field: func(field string) bool {
		name, isAttribute := strings.CutPrefix(field, search.AttributePrefix)
		return isAttribute && (typed.Matches(name) || strings.Contains(typed.Text, ".") && typed.Matches(field))
	}})
	names := attributesByUse(byField)
	for _, name := range names[:min(len(names), maxFacets)] {
		suggestions = append(suggestions, Suggestion{Label: search.TypedName(name), About: "Attribute", Count: byField[name].count})
	}
	return suggestions
}

func (s Selection) suggestValues(f search.Field, typed search.Value) []Suggestion {
	suggestions := []Suggestion{}
	if f.Type == search.TermField {
		byField := s.tallies(termTest{isFold(f.Name), typed.Matches})
		for _, field := range byField {
			values, _ := field.commonestValues()
			for _, v := range values {
				suggestions = append(suggestions, Suggestion{Label: v.Value, Count: v.Count})
			}
		}
	}
	for _, choice := range f.Choices {
		if typed.Matches(choice) && !slices.ContainsFunc(suggestions, func(s Suggestion) bool { return s.Label == choice }) {
			suggestions = append(suggestions, Suggestion{Label: choice})
		}
	}
	return suggestions
}

// suggestPlayers goes by the reports, since the index may still know the name of an erased player.
func (s Selection) suggestPlayers(typed search.Value) []Suggestion {
	first := newTopN(MaxValues, strings.Compare)
	var offered bitset
	wanted := withPlayerIn(s.x.playersMatching(typed))
	for e := range s.x.matching(s.filter) {
		if wanted(e) && offered.add(int(e.player)) {
			first.offer(s.x.players.at(termID(e.player - 1)).value)
		}
	}
	suggestions := []Suggestion{}
	for _, player := range first.sorted() {
		suggestions = append(suggestions, Suggestion{Label: player})
	}
	return suggestions
}
