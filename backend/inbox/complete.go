package inbox

import (
	"context"
	"slices"
	"strings"
	"time"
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
	last := word{start: len(text), values: []value{{}}}
	if words := splitWords(text); len(words) > 0 && words[len(words)-1].end == len(text) {
		last = words[len(words)-1]
	}
	lead := text[:last.start]
	rest, _ := ParseQuery(lead, now) // a mistake further back only widens the suggestions
	if last.negated {
		lead += "-"
	}
	typed := value{text: last.values[len(last.values)-1].text, prefix: true}

	var suggestions []Suggestion
	var err error
	ending := " "
	if last.name == "" {
		ending = ":"
	} else {
		lead += quote(last.name) + ":"
	}
	if f := fieldNamed(last.name); last.name == "" || f.typ == presenceField {
		suggestions, err = in.suggestFields(ctx, rest, typed)
	} else {
		suggestions, err = in.suggestValues(ctx, rest, f, typed)
	}
	for _, earlier := range last.values[:len(last.values)-1] {
		lead += quote(earlier.text) + ","
	}
	for i := range suggestions {
		suggestions[i].Query = lead + quote(suggestions[i].Label) + ending
	}
	return suggestions[:min(len(suggestions), maxSuggestions)], err
}

func (in *Inbox) suggestFields(ctx context.Context, q Query, typed value) ([]Suggestion, error) {
	suggestions := []Suggestion{}
	for _, f := range fields() {
		if typed.matches(f.name) {
			suggestions = append(suggestions, Suggestion{Label: f.name, About: f.about})
		}
	}
	byField, err := in.tallies(ctx, q, termTest{field: func(field string) bool {
		return isAttribute(field) && (typed.matches(field[len(attributePrefix):]) || strings.Contains(typed.text, ".") && typed.matches(field))
	}})
	names := attributesByUse(byField)
	for _, name := range names[:min(len(names), maxSuggestions)] {
		suggestions = append(suggestions, Suggestion{Label: typedName(name), About: "Attribute", Count: byField[name].count})
	}
	return suggestions, err
}

func (in *Inbox) suggestValues(ctx context.Context, q Query, f field, typed value) ([]Suggestion, error) {
	if f.typ == columnField {
		return collect(ctx, in.readers, func(s *Suggestion) []any { return []any{&s.Label} },
			"SELECT DISTINCT "+f.name+" FROM reports WHERE "+f.columnBetween()+" ORDER BY 1 LIMIT ?", typed.text, typed.last(), maxFacetValues)
	}
	suggestions := []Suggestion{}
	if f.typ == termField {
		byField, err := in.tallies(ctx, q, clause{field: f, values: []value{typed}}.termTest())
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
	for _, choice := range f.choices {
		if typed.matches(choice) && !slices.ContainsFunc(suggestions, func(s Suggestion) bool { return s.Label == choice }) {
			suggestions = append(suggestions, Suggestion{Label: choice})
		}
	}
	return suggestions, nil
}
