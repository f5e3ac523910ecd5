package inbox

import (
	"context"
	"time"

	"github.com/rejoin-console/rejoin/backend/index"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/tune"
)

const maxSuggestions = 30

// Facets counts the matching reports by each field, then by each attribute.
func (in *Inbox) Facets(ctx context.Context, q search.Query) (facets []index.Facet, err error) {
	err = in.search(ctx, q, func(s index.Selection) (err error) {
		facets, err = s.FacetsInIssues()
		return err
	})
	return facets, err
}

// CountPlayers counts the players of the matching reports. A report that names none counts as one.
func (in *Inbox) CountPlayers(ctx context.Context, q search.Query) (int, error) {
	return find(ctx, in, q, index.Selection.CountPlayers)
}

// AttributeNames lists, in order, the attributes that the matching reports have.
func (in *Inbox) AttributeNames(ctx context.Context, q search.Query) (names []string, err error) {
	err = in.search(ctx, q, func(s index.Selection) (err error) {
		names, err = s.AttributeNames()
		return err
	})
	return names, err
}

// WithPopulation lends use the matching reports as drops, in cohorts that the
// lens tells apart. Other searches may wait for it, so use must not call the inbox.
func (in *Inbox) WithPopulation(ctx context.Context, q search.Query, lens *tune.Lens, use func(tune.Population)) error {
	return in.search(ctx, q, func(s index.Selection) error {
		population, err := s.Population(lens)
		if err == nil {
			use(population)
		}
		return err
	})
}

// Complete suggests fields or values for the end of a search that is being typed.
func (in *Inbox) Complete(ctx context.Context, text string, now time.Time) (suggestions []index.Suggestion, err error) {
	draft := search.ParseDraft(text, now)
	if f := draft.Field; f != nil && f.Name == search.Assignee {
		if f.Choices, err = (lookup{in.db.Reader(ctx)}).Assignees(); err != nil {
			return nil, err
		}
	}
	if f := draft.Field; f != nil && f.Type == search.IDField && f.Name != search.Player {
		suggestions, err = store.All(in.db.Reader(ctx), func(s *index.Suggestion) []any { return []any{&s.Label} },
			"SELECT DISTINCT "+f.Name+" FROM reports WHERE "+columnBetween(*f)+" ORDER BY 1 LIMIT ?",
			draft.Typed.Text, lastMatch(draft.Typed), index.MaxValues)
	} else {
		suggestions, err = find(ctx, in, draft.Rest, func(s index.Selection) []index.Suggestion {
			return s.Suggest(draft.Field, draft.Typed)
		})
	}
	suggestions = suggestions[:min(len(suggestions), maxSuggestions)]
	for i := range suggestions {
		suggestions[i].Query = draft.With(suggestions[i].Label)
	}
	return suggestions, err
}
