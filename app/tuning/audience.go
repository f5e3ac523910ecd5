package tuning

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// maxAudience is how many overrides one search may make.
const maxAudience = 20

// audienceOf lists the sets of attributes that a filter allows, of those that the drops have.
func audienceOf(query search.Query, attributes Spellings) tune.Audience {
	fixed := query.Equalities()
	maps.DeleteFunc(fixed, func(name string, _ []string) bool { return !slices.Contains(attributes, attributes.Of(name)) })
	return attributes.combinations(fixed)
}

// Spellings are the names of a source's attributes. A search overlooks the letter case
// of a name and a game server does not, so an override must spell it as the source does.
type Spellings []string

// SpellingsOf gives the names in a source's drops, then the usual ones, for a source that has none yet.
func SpellingsOf(ctx context.Context, data *folder.Folder, source string) (Spellings, error) {
	names, err := data.Inbox.AttributeNames(ctx, search.Query{}.InSource(source))
	return append(names, "platform", "connection", "build", "region"), err
}

// Of spells a name as the source does, or as typed if the source has no such attribute.
func (s Spellings) Of(typed string) string {
	i := slices.IndexFunc(s, func(name string) bool { return strings.EqualFold(name, typed) })
	if i >= 0 && !slices.Contains(s, typed) {
		return s[i]
	}
	return typed
}

// When spells the names in an override's conditions as the source does.
func (s Spellings) When(typed map[string]string) map[string]string {
	when := map[string]string{}
	for name, value := range typed {
		when[s.Of(name)] = value
	}
	return when
}

// respelled is a proposal whose overrides can match the source's players.
func respelled(ctx context.Context, data *folder.Folder, source string, proposal tune.Proposal) (tune.Proposal, error) {
	spellings, err := SpellingsOf(ctx, data, source)
	proposal.When = slices.Clone(proposal.When)
	for i, when := range proposal.When {
		proposal.When[i] = spellings.When(when)
	}
	return proposal, err
}

// Audience reads a search such as `platform:ios,android connection:cellular` as sets of attributes.
func (s Spellings) Audience(players string) (tune.Audience, error) {
	fixed, err := search.ParseEqualities(players)
	if err != nil {
		return nil, err
	}
	audience := s.combinations(fixed)
	if len(audience) == 0 {
		return nil, reconnect.Errorf(reconnect.ErrInvalid, "%.80q allows over %d combinations of values", players, maxAudience)
	}
	return audience, nil
}

// combinations lists each choice of one value for every name, or none if they are too many.
func (s Spellings) combinations(fixed map[string][]string) tune.Audience {
	audience := tune.Audience{{}}
	for _, typed := range slices.Sorted(maps.Keys(fixed)) {
		values := slices.SortedFunc(slices.Values(fixed[typed]), func(a, b string) int {
			return strings.Compare(strings.ToLower(a), strings.ToLower(b))
		})
		if values = slices.CompactFunc(values, strings.EqualFold); len(audience)*len(values) > maxAudience {
			return tune.Audience{}
		}
		var wider tune.Audience
		for _, when := range audience {
			for _, value := range values {
				when[s.Of(typed)] = value
				wider = append(wider, maps.Clone(when))
			}
		}
		audience = wider
	}
	return slices.DeleteFunc(audience, func(when map[string]string) bool { return len(when) == 0 })
}

// Reach is how many recent players an override would match.
type Reach struct {
	Players int `json:"players" doc:"A report that names no player counts as one."`
	Of      int `json:"of" doc:"All who dropped in the week up to the source's latest drop."`
}

// ReachOf counts the players whom a search for an override's players finds.
func ReachOf(ctx context.Context, data *folder.Folder, source, players string) (reach Reach, err error) {
	const week = 7 * 24 * time.Hour
	audience, err := Spellings{}.Audience(players)
	if err != nil {
		return reach, err
	}
	recent := search.Query{}.InSource(source)
	latest, err := data.Inbox.Search(ctx, recent, "", 1)
	if err != nil || len(latest.Items) == 0 {
		return reach, err
	}
	recent = recent.Between(latest.Items[0].At.Add(-week), time.Time{})
	if reach.Of, err = data.Inbox.CountPlayers(ctx, recent); err != nil {
		return reach, err
	}
	for name := range audience[0] {
		var values []string
		for _, when := range audience {
			values = append(values, when[name])
		}
		recent = recent.WithAttribute(name, values)
	}
	reach.Players, err = data.Inbox.CountPlayers(ctx, recent)
	return reach, err
}
