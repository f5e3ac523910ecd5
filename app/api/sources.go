package api

import (
	"context"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func (a *API) sourceRoutes() {
	route(a, "GET /sources", look, "List the sources", a.listSources)
	route(a, "POST /sources", test, "Make a source", a.makeSource)
	route(a, "GET /sources/{source}", look, "Get a source", a.getSource)
	route(a, "PATCH /sources/{source}", administer, "Change the settings of a source", a.changeSource)
}

// listSources puts the simulated server first.
func (a *API) listSources(ctx context.Context, _ *struct{}) (*reply[list[settings.Source]], error) {
	sources, err := a.Settings.Sources(ctx)
	if i := slices.IndexFunc(sources, func(s settings.Source) bool { return s.Name == hub.Sim }); i > 0 {
		sources = slices.Concat(sources[i:i+1], sources[:i], sources[i+1:])
	}
	return wholeList(sources, err)
}

type newSource struct {
	Name string `json:"name" doc:"A source that exists already is left as it is."`
}

func (a *API) makeSource(ctx context.Context, in *struct{ Body newSource }) (*reply[settings.Source], error) {
	name := strings.TrimSpace(in.Body.Name)
	if strings.EqualFold(name, hub.Sim) {
		return nil, reconnect.Errorf(reconnect.ErrInvalid, "%q is the simulated server's name; choose another", hub.Sim)
	}
	return replyWith(a.Settings.EnsureSource(ctx, name))
}

type measuredSource struct {
	settings.Source
	Usage inbox.Usage `json:"usage"`
}

func (a *API) getSource(ctx context.Context, in *SourcePath) (*reply[measuredSource], error) {
	source, err := a.Settings.Source(ctx, in.Source)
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

func (p sourcePatch) apply(s *settings.SourceSettings) {
	replace(&s.CleanBodyDays, p.CleanBodyDays)
	replace(&s.BodyDays, p.BodyDays)
	replace(&s.SummaryDays, p.SummaryDays)
	replace(&s.MaxCaptures, p.MaxCaptures)
	replace(&s.CaptureQuota, p.CaptureQuota)
	replace(&s.FiledQuota, p.FiledQuota)
	replace(&s.IgnorePaths, p.IgnorePaths)
}

type changeSourceInput struct {
	SourcePath
	Body sourcePatch
}

func (a *API) changeSource(ctx context.Context, in *changeSourceInput) (*reply[measuredSource], error) {
	if _, err := a.Settings.UpdateSource(ctx, in.Source, in.Body.apply); err != nil {
		return nil, err
	}
	return a.getSource(ctx, &in.SourcePath)
}
