package inbox

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/search"
)

const maxSuggestions = 30

// Suggestion is one way to go on with a search.
type Suggestion struct {
	Query string `json:"query" doc:"The whole search with this suggestion taken."`
	Label string `json:"label" doc:"The field or value alone."`
	About string `json:"about,omitempty"`
	Count int    `json:"count,omitempty" doc:"Reports that have the value and match the rest of the search."`
}

// Complete suggests fields or values for the end of a search that is being typed.
func (in *Inbox) Complete(ctx context.Context, text string, now time.Time) ([]Suggestion, error) {
	draft := search.ParseDraft(text, now)
	var suggestions []Suggestion
	var err error
	if draft.Field == nil {
		suggestions, err = in.suggestFields(ctx, draft.Rest, draft.Typed)
	} else {
		suggestions, err = in.suggestValues(ctx, draft.Rest, *draft.Field, draft.Typed)
	}
	for i := range suggestions {
		suggestions[i].Query = draft.With(suggestions[i].Label)
	}
	return suggestions[:min(len(suggestions), maxSuggestions)], err
}

func (in *Inbox) suggestFields(ctx context.Context, q search.Query, typed search.Value) ([]Suggestion, error) {
	suggestions := []Suggestion{}
	for _, f := range search.Fields() {
		if typed.Matches(f.Name) {
			suggestions = append(suggestions, Suggestion{Label: f.Name, About: f.About})
		}
	}
	byField, err := in.tallies(ctx, q, termTest{field: func(field string) bool {
		return search.IsAttribute(field) && (typed.Matches(field[len(search.AttributePrefix):]) || strings.Contains(typed.Text, ".") && typed.Matches(field))
	}})
	names := attributesByUse(byField)
	for _, name := range names[:min(len(names), maxSuggestions)] {
		suggestions = append(suggestions, Suggestion{Label: search.TypedName(name), About: "Attribute", Count: byField[name].count})
	}
	return suggestions, err
}

func (in *Inbox) suggestValues(ctx context.Context, q search.Query, f search.Field, typed search.Value) ([]Suggestion, error) {
	if f.Name == playerField {
		return in.suggestPlayers(ctx, q, typed)
	}
	if f.Type == search.IDField {
		return collect(ctx, in.readers, func(s *Suggestion) []any { return []any{&s.Label} },
			"SELECT DISTINCT "+f.Name+" FROM reports WHERE "+columnBetween(f)+" ORDER BY 1 LIMIT ?", typed.Text, lastMatch(typed), maxFacetValues)
	}
	suggestions := []Suggestion{}
	if f.Type == search.TermField {
		byField, err := in.tallies(ctx, q, termTest{isFold(f.Name), typed.Matches})
		if err != nil {
			return nil, err
		}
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
	return suggestions, nil
}

// suggestPlayers goes by the reports, since the index may still know the name of an erased player.
func (in *Inbox) suggestPlayers(ctx context.Context, q search.Query, typed search.Value) ([]Suggestion, error) {
	first := newLeaders(maxFacetValues, strings.Compare)
	err := in.search(ctx, q, func(x *index, f filter) {
		var offered bitset
		f.tests = append(f.tests, withPlayerIn(x.playersMatching(typed)))
		for e := range x.matching(f) {
			if offered.add(int(e.player)) {
				first.offer(x.players.at(termID(e.player - 1)).value)
			}
		}
	})
	suggestions := []Suggestion{}
	for _, player := range first.sorted() {
		suggestions = append(suggestions, Suggestion{Label: player})
	}
	return suggestions, err
}
