package api

import (
	"context"
	"slices"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/inbox"
)

func (a *API) sourceRoutes() {
	route(a, "GET /sources", look, "List the sources", a.listSources)
	route(a, "POST /sources", test, "Make a source", a.makeSource)
	route(a, "GET /sources/{source}", look, "Get a source", a.getSource)
	route(a, "PATCH /sources/{source}", administer, "Change the settings of a source", a.changeSource)
	route(a, "POST /erasures", administer, "Erase a player", a.erasePlayer)
}

// listSources puts the simulated server first.
func (a *API) listSources(ctx context.Context, _ *struct{}) (*reply[list[inbox.Source]], error) {
	sources, err := a.Inbox.Sources(ctx)
	if i := slices.IndexFunc(sources, func(s inbox.Source) bool { return s.Name == hub.Sim }); i > 0 {
		sources = slices.Concat(sources[i:i+1], sources[:i], sources[i+1:])
	}
	return wholeList(sources, err)
}

type newSource struct {
	Name string `json:"name" doc:"A source that exists already is left as it is."`
}

func (a *API) makeSource(ctx context.Context, in *struct{ Body newSource }) (*reply[inbox.Source], error) {
	return replyWith(a.Inbox.EnsureSource(ctx, in.Body.Name))
}

type measuredSource struct {
	inbox.Source
	Usage inbox.Usage `json:"usage"`
}

func (a *API) getSource(ctx context.Context, in *SourcePath) (*reply[measuredSource], error) {
	source, err := a.Inbox.Source(ctx, in.Source)
	if err != nil {
		return nil, err
	}
	usage, err := a.Inbox.Usage(ctx, in.Source)
	return replyWith(measuredSource{source, usage}, err)
}

// sourcePatch has pointers so that a zero is refused rather than overlooked.
type sourcePatch struct {
	CleanBodyDays *int      `json:"clean_body_days,omitempty"`
	BodyDays      *int      `json:"body_days,omitempty"`
	SummaryDays   *int      `json:"summary_days,omitempty"`
	MaxCaptures   *int      `json:"max_captures,omitempty"`
	CaptureQuota  *int      `json:"capture_quota_mb,omitempty"`
	FiledQuota    *int      `json:"filed_quota_mb,omitempty"`
	IgnorePaths   *[]string `json:"ignore_paths,omitempty" doc:"Replaces the whole list."`
}

func (p sourcePatch) apply(settings *inbox.SourceSettings) {
	replace(&settings.CleanBodyDays, p.CleanBodyDays)
	replace(&settings.BodyDays, p.BodyDays)
	replace(&settings.SummaryDays, p.SummaryDays)
	replace(&settings.MaxCaptures, p.MaxCaptures)
	replace(&settings.CaptureQuota, p.CaptureQuota)
	replace(&settings.FiledQuota, p.FiledQuota)
	replace(&settings.IgnorePaths, p.IgnorePaths)
}

type changeSourceInput struct {
	SourcePath
	Body sourcePatch
}

func (a *API) changeSource(ctx context.Context, in *changeSourceInput) (*reply[measuredSource], error) {
	if _, err := a.Inbox.UpdateSource(ctx, in.Source, in.Body.apply); err != nil {
		return nil, err
	}
	return a.getSource(ctx, &in.SourcePath)
}

// erasure names the player in a body, where no proxy logs it.
type erasure struct {
	Player string `json:"player"`
	Source string `json:"source,omitempty" doc:"Every source if absent."`
}

type erased struct {
	Reports int `json:"reports" doc:"How many were erased."`
}

func (a *API) erasePlayer(ctx context.Context, in *struct{ Body erasure }) (*reply[erased], error) {
	a.Hub.Forget(in.Body.Source, in.Body.Player)
	if err := a.Hub.Flush(ctx); err != nil {
		return nil, err
	}
	count, err := a.Inbox.Erase(ctx, in.Body.Source, in.Body.Player)
	return replyWith(erased{count}, err)
}
