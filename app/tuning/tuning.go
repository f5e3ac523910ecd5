// Package tuning puts questions about a stored source to package tune, for the
// API and the terminal alike, and applies what comes of them.
package tuning

import (
	"context"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// Scope chooses drops.
type Scope struct {
	Source string           `path:"source"`
	Filter string           `query:"q" doc:"An inbox filter."`
	Period reconnect.Millis `query:"period_ms" doc:"Only the drops of this long before now. Zero means all."`
}

func (s Scope) query(now time.Time) (search.Query, error) {
	query, err := search.Parse(s.Filter, now)
	switch {
	case err != nil:
		return query, err
	case s.Period < 0 || s.Period > longestPeriod:
		return query, reconnect.Errorf(reconnect.ErrInvalid, "the period must be from 0 to 100 years, not %s", s.Period)
	case s.Period > 0:
		query = query.Between(now.Add(-s.Period.Duration()), time.Time{})
	}
	return query.InSource(s.Source), nil
}

const longestPeriod reconnect.Millis = 36_500 * 24 * 3_600_000

// Request asks what other limits would do to some drops.
type Request struct {
	Scope
	Grace, TokenLifetime *reconnect.Millis // as proposed; nil stays as it is now

	Target float64 `query:"target" doc:"The share of returning players that advice aims to save, from 0.5 to 0.999. By default 0.95."`
	Split  string  `query:"split" doc:"The attribute to split by. By default connection, platform or the first there is."`
}

// View is the what-if, with what it takes to act on it.
type View struct {
	tune.Tuning
	Attributes []string        `json:"attributes" doc:"Those that the drops can be split by."`
	Audience   tune.Audience   `json:"audience" doc:"The sets of attributes that the filter allows, which overrides could match. The proposal is for these players, or with none for everyone."`
	Trial      *settings.Trial `json:"trial,omitempty"`
	GraceTold  bool            `json:"grace_told" doc:"The grace period was told to the source's tap, and cannot be applied here."`
}

// Ask runs the what-if.
func Ask(ctx context.Context, data *folder.Folder, request Request, now time.Time) (View, error) {
	question := tune.Question{
		Grace: request.Grace, TokenLifetime: request.TokenLifetime,
		Target: request.Target, Split: request.Split,
	}
	if err := question.Validate(); err != nil {
		return View{}, err
	}
	query, history, err := open(ctx, data, request.Scope, now)
	if err != nil {
		return View{}, err
	}
	var view View
	if view.Attributes, err = data.Inbox.AttributeNames(ctx, query); err != nil {
		return View{}, err
	}
	if view.Trial, err = data.Settings.Trial(ctx, request.Source); err != nil {
		return View{}, err
	}
	view.Audience = audienceOf(query, view.Attributes)
	question.Policy, question.Assumed, question.Audience = history[0].Policy, history[0].Version == 0, view.Audience
	if !question.Assumed {
		if question.Policy, err = PresentPolicy(ctx, data, request.Source, history[0]); err != nil {
			return View{}, err
		}
	}
	if question.Split == "" {
		question.Split = usualSplit(view.Attributes, view.Audience)
	}
	err = data.Inbox.WithPopulation(ctx, query, question.Lens(), func(drops tune.Population) {
		view.Tuning = tune.Answer(drops, question)
	})
	return view, err
}

// open gives the query of a scope, and its source's policies, newest first.
func open(
	ctx context.Context, data *folder.Folder, scope Scope, now time.Time,
) (search.Query, []settings.PolicyVersion, error) {
	query, err := scope.query(now)
	if err != nil {
		return query, nil, err
	}
	if _, err := data.Settings.Source(ctx, scope.Source); err != nil {
		return query, nil, err
	}
	history, err := data.Settings.PolicyHistory(ctx, scope.Source)
	return query, history, err
}

// usualSplit picks an attribute that the filter has not fixed to one value.
func usualSplit(attributes []string, audience tune.Audience) string {
	for _, name := range slices.Concat([]string{"connection", "platform"}, attributes) {
		if slices.Contains(attributes, name) && (len(audience) != 1 || audience[0][name] == "") {
			return name
		}
	}
	if len(attributes) > 0 {
		return attributes[0]
	}
	return ""
}
