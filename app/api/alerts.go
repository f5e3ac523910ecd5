package api

import (
	"context"
	"time"

	"github.com/rejoin-console/rejoin/app/alerts"
	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func (a *API) alertRoutes() {
	route(a, "GET /alerts", look, "List alerts", a.listAlerts)
	route(a, "POST /alerts/dismiss", test, "Dismiss alerts", a.dismissAlerts)
	route(a, "GET /webhook", administer, "Get the webhook", a.getWebhook)
	route(a, "PUT /webhook", administer, "Set the webhook", a.setWebhook)
	route(a, "POST /webhook/test", administer, "Send a test alert", a.testWebhook)
}

func (a *API) listAlerts(ctx context.Context, _ *struct{}) (*reply[list[activity.Alert]], error) {
	return wholeList(a.Activity.Alerts(ctx))
}

type alertRange struct {
	First int64 `json:"first" doc:"The lowest id to dismiss."`
	Last  int64 `json:"last" doc:"The highest."`
}

func (a *API) dismissAlerts(ctx context.Context, in *struct{ Body alertRange }) (*struct{}, error) {
	return nil, a.Activity.DismissAlerts(ctx, in.Body.First, in.Body.Last)
}

func (a *API) getWebhook(ctx context.Context, _ *struct{}) (*reply[settings.Webhook], error) {
	return replyWith(a.Settings.Webhook(ctx))
}

func (a *API) setWebhook(ctx context.Context, in *struct{ Body settings.Webhook }) (*struct{}, error) {
	return nil, a.Settings.SetWebhook(ctx, in.Body)
}

func (a *API) testWebhook(ctx context.Context, _ *struct{}) (*struct{}, error) {
	hook, err := a.Settings.Webhook(ctx)
	if err != nil {
		return nil, err
	}
	return nil, alerts.Try(ctx, hook, time.Now().UTC())
}
