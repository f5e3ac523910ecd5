package api

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/rejoin-console/rejoin/app/sample"
	"github.com/rejoin-console/rejoin/app/tuning"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/tune"
)

func (a *API) tuningRoutes() {
	route(a, "GET /sources/{source}/tuning", look, "Run the what-if", a.getTuning)
	route(a, "GET /sources/{source}/trends", look, "Get the trends", a.getTrends)
	route(a, "POST /sources/{source}/tuning/preview", look, "Preview a proposal", a.previewProposal)
	route(a, "POST /sources/{source}/tuning/apply", setPolicy, "Apply a proposal", a.applyProposal)
	route(a, "DELETE /sources/{source}/trial", setPolicy, "End the trial now", a.endTrial)
	route(a, "POST /simulated-day", test, "Simulate a day in a source of its own", a.simulateDay)
}

type tuningInput struct {
	tuning.Request
	GraceParam    reconnect.Millis `query:"grace_ms" doc:"The proposed grace period. By default the present one."`
	LifetimeParam reconnect.Millis `query:"token_lifetime_ms" doc:"The proposed token lifetime. By default the present one."`
}

// Resolve tells a limit of zero from one that was not given.
func (in *tuningInput) Resolve(ctx huma.Context) []error {
	if ctx.Query("grace_ms") != "" {
		in.Grace = &in.GraceParam
	}
	if ctx.Query("token_lifetime_ms") != "" {
		in.TokenLifetime = &in.LifetimeParam
	}
	return nil
}

func (a *API) getTuning(ctx context.Context, in *tuningInput) (*reply[tuning.View], error) {
	view, err := tuning.Ask(ctx, a.Folder, in.Request, time.Now())
	view.GraceTold = a.Taps.GraceTold(in.Source)
	return replyWith(view, err)
}

func (a *API) getTrends(ctx context.Context, in *tuning.Scope) (*reply[tuning.History], error) {
	return replyWith(tuning.HistoryOf(ctx, a.Folder, *in, time.Now()))
}

type previewInput struct {
	tuning.Scope
	Split string `query:"split" doc:"An attribute to split the affected players by."`
	Body  tune.Proposal
}

func (a *API) previewProposal(ctx context.Context, in *previewInput) (*reply[tuning.Preview], error) {
	return replyWith(tuning.PreviewOf(ctx, a.Folder, in.Scope, in.Body, in.Split, time.Now()))
}

type applyInput struct {
	SourcePath
	Body tuning.Order
}

func (a *API) applyProposal(ctx context.Context, in *applyInput) (*reply[settings.PolicyVersion], error) {
	source, err := a.Hub.Source(ctx, in.Source)
	if err != nil {
		return nil, err
	}
	if err := a.checkGraceEdit(source, in.Body.Onto); err != nil {
		return nil, err
	}
	return replyWith(tuning.Apply(ctx, a.Folder, source, in.Body, caller(ctx).Name, time.Now()))
}

type endTrialInput struct {
	SourcePath
	Keep bool `query:"keep" doc:"Keep its values for good. By default they are reverted."`
}

func (a *API) endTrial(ctx context.Context, in *endTrialInput) (*struct{}, error) {
	trial, err := a.Settings.Trial(ctx, in.Source)
	if err != nil {
		return nil, err
	}
	if trial == nil {
		return nil, reconnect.Errorf(reconnect.ErrNotFound, "%.80q has no trial under way", in.Source)
	}
	if in.Keep {
		return nil, a.Settings.CloseTrial(ctx, *trial)
	}
	return nil, tuning.Revert(ctx, a.Folder, a.Hub, *trial, caller(ctx).Name)
}

func (a *API) simulateDay(ctx context.Context, _ *struct{}) (*struct{}, error) {
	return nil, sample.Day(ctx, a.Folder, a.Hub, caller(ctx).Name, time.Now().UTC())
}
