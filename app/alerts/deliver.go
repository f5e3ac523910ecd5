package alerts

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// deliver sends the pending alerts, oldest first. One that a stop interrupts
// stays pending, and is sent after the next start.
func deliver(ctx context.Context, data *folder.Folder, client *retryablehttp.Client) error {
	for {
		alerts, err := data.Activity.Alerts(ctx) // afresh, as one may end while another is retried
		slices.Reverse(alerts)
		i := slices.IndexFunc(alerts, func(a activity.Alert) bool { return a.Delivery == activity.DeliveryPending })
		if i < 0 {
			return err
		}
		if err := send(ctx, data, client, alerts[i]); err != nil {
			return err
		}
	}
}

// send leaves the alert pending if the webhook is changed before it has been taken.
func send(ctx context.Context, data *folder.Folder, client *retryablehttp.Client, alert activity.Alert) error {
	sending, cancel := data.Settings.UntilWebhookChanges(ctx)
	defer cancel()
	hook, err := data.Settings.Webhook(ctx)
	if err != nil {
		return err
	}
	if !hook.Wants(alert.Source) {
		return data.Activity.SetDelivery(ctx, alert, activity.DeliveryNone, "")
	}
	client.CheckRetry = func(ctx context.Context, response *http.Response, cause error) (bool, error) {
		again, err := retryablehttp.DefaultRetryPolicy(ctx, response, cause)
		if again {
			failure := failureOf(response, cause).Error()
			logFailure(ctx, "cannot note a retry", data.Activity.SetDelivery(ctx, alert, activity.DeliveryPending, failure))
		}
		return again, err
	}
	if err := post(sending, client, hook, alert); err != nil {
		if sending.Err() != nil {
			return ctx.Err()
		}
		return data.Activity.SetDelivery(ctx, alert, activity.DeliveryFailed, err.Error())
	}
	err = data.Activity.SetDelivery(context.WithoutCancel(ctx), alert, activity.DeliveryDone, "")
	select {
	case <-time.After(client.RetryWaitMin): // Slack takes one message a second
	case <-ctx.Done():
	}
	return err
}

// Resend has an alert delivered again after the next check.
func Resend(ctx context.Context, data *folder.Folder, id int64) error {
	alerts, alertsErr := data.Activity.Alerts(ctx)
	hook, hookErr := data.Settings.Webhook(ctx)
	i := slices.IndexFunc(alerts, func(a activity.Alert) bool { return a.ID == id })
	switch err := errors.Join(alertsErr, hookErr); {
	case err != nil:
		return err
	case i < 0:
		return reconnect.Errorf(reconnect.ErrNotFound, "there is no alert %d", id)
	case !hook.Wants(alerts[i].Source):
		return reconnect.Errorf(reconnect.ErrConflict,
			"no webhook takes the alerts of %s; an admin can set one", alerts[i].Source)
	}
	return data.Activity.SetDelivery(ctx, alerts[i], activity.DeliveryPending, "")
}
