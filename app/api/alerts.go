package api

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/conditional"

	"github.com/rejoin-console/rejoin/app/alerts"
	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func (a *API) alertRoutes() {
	route(a, "GET /alerts", look, "List alerts", a.listAlerts)
	route(a, "POST /alerts/dismiss", test, "Dismiss alerts", a.dismissAlerts)
	route(a, "POST /alerts/{id}/resend", test, "Send an alert to the webhook again", a.resendAlert)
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

type alertPath struct {
	ID int64 `path:"id"`
}

func (a *API) resendAlert(ctx context.Context, in *alertPath) (*struct{}, error) {
	return nil, alerts.Resend(ctx, a.Folder, in.ID)
}

type webhookOutput struct {
	ETag string `header:"ETag"`
	Body settings.Webhook
}

func (a *API) getWebhook(ctx context.Context, _ *struct{}) (*webhookOutput, error) {
	hook, err := a.Settings.Webhook(ctx)
	return &webhookOutput{ETag: strconv.Quote(hook.Tag()), Body: hook}, err
}

type setWebhookInput struct {
	IfMatch []string `header:"If-Match" doc:"The ETag that the edit started from. The answer is 412 if the webhook has changed since."`
	Test    bool     `query:"test" doc:"Send a test alert first, and store nothing unless it is taken."`
	Body    settings.Webhook
}

func (a *API) setWebhook(ctx context.Context, in *setWebhookInput) (*struct{}, error) {
	if err := a.Settings.CheckWebhook(ctx, in.Body); err != nil {
		return nil, err
	}
	if in.Test {
		if err := alerts.Try(ctx, in.Body, time.Now().UTC()); err != nil {
			return nil, fmt.Errorf("nothing was saved, as the test failed: %w", err)
		}
	}
	return nil, a.Settings.SetWebhook(ctx, in.Body, func(stored settings.Webhook) error {
		if (&conditional.Params{IfMatch: in.IfMatch}).PreconditionFailed(stored.Tag(), time.Time{}) != nil {
			return huma.Error412PreconditionFailed("someone has changed the webhook since you loaded it, so nothing was saved")
		}
		return nil
	})
}

func (a *API) testWebhook(ctx context.Context, _ *struct{}) (*struct{}, error) {
	hook, err := a.Settings.Webhook(ctx)
	if err != nil {
		return nil, err
	}
	return nil, alerts.Try(ctx, hook, time.Now().UTC())
}
