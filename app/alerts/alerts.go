// Package alerts checks the alert rules against every source, and delivers what
// they raise to the webhook.
package alerts

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/tune"
)

const (
	checkInterval = 5 * time.Second
	quotaWarning  = 0.8 // the share of a quota at which it raises an alert

	// Eight retries, from a second apart to a minute, ride out a three-minute outage.
	retries   = 8
	firstWait = time.Second
)

// Run checks and delivers until ctx ends. A slow webhook delays no check.
func Run(ctx context.Context, data *folder.Folder) {
	client := newClient(retries, firstWait)
	defer client.HTTPClient.CloseIdleConnections()
	checked := make(chan struct{}, 1)
	var delivering sync.WaitGroup
	defer delivering.Wait()
	defer close(checked)
	delivering.Go(func() {
		for range checked {
			logFailure(ctx, "cannot deliver alerts", deliver(ctx, data, client))
		}
	})
	for ticks := time.Tick(checkInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		logFailure(ctx, "cannot check for alerts", check(ctx, data, time.Now()))
		select {
		case checked <- struct{}{}:
		default: // a delivery is already due
		}
	}
}

func logFailure(ctx context.Context, message string, err error) {
	if err != nil && ctx.Err() == nil {
		slog.Error(message, "error", err)
	}
}

func check(ctx context.Context, data *folder.Folder, now time.Time) error {
	holding, err := issueAlerts(ctx, data, now)
	if err != nil {
		return err
	}
	sources, err := data.Settings.Sources(ctx)
	for _, source := range sources {
		alarms, failure := alarmsOf(ctx, data, source.Name, now)
		filling, usageErr := quotaAlarms(ctx, data, source, now)
		losses, journalErr := lossAlarms(ctx, data, source.Name, now)
		for _, alarm := range slices.Concat(alarms, filling, losses) {
			holding = append(holding, activity.Alert{Source: source.Name, Rule: alarm.Rule, Text: alarm.Text, Episode: alarm.Episode})
		}
		err = errors.Join(err, failure, usageErr, journalErr)
	}
	return errors.Join(err, data.Activity.Raise(ctx, holding, now))
}

func alarmsOf(ctx context.Context, data *folder.Folder, source string, now time.Time) ([]tune.Alarm, error) {
	policy, err := data.Settings.Policy(ctx, source)
	if err != nil {
		return nil, err
	}
	var alarms []tune.Alarm
	lastDay := search.Query{}.InSource(source).Between(now.Add(-tune.Baseline), time.Time{})
	err = data.Inbox.WithPopulation(ctx, lastDay, &tune.Lens{}, func(drops tune.Population) {
		alarms = tune.Alarms(drops, policy.Policy.Grace, now)
	})
	return alarms, err
}

// quotaAlarms watches only the quota for filed reports. Past it they are refused,
// while the quotas of captures make room by themselves and are meant to be full.
func quotaAlarms(ctx context.Context, data *folder.Folder, source settings.Source, now time.Time) ([]tune.Alarm, error) {
	usage, err := data.Inbox.Usage(ctx, source.Name)
	share := usage.Shares(source.SourceSettings)["filed_quota_mb"]
	if share < quotaWarning {
		return nil, err
	}
	text := fmt.Sprintf("Filed reports take %.0f%% of their %d MiB. Once that is full, new ones are refused: "+
		"delete some, or raise filed_quota_mb.", 100*share, source.FiledQuota)
	return []tune.Alarm{{Rule: tune.QuotaFilling, Text: text, Episode: tune.HoldingAt(now)}}, nil
}

func lossAlarms(ctx context.Context, data *folder.Folder, source string, now time.Time) ([]tune.Alarm, error) {
	aside, err := data.Journal.SetAside(ctx, source)
	if now.Sub(aside.LastAt) > tune.Recent {
		return nil, err
	}
	text := "Some events were set aside and do not count, so reports may be missing: " + aside.Cause + "."
	return []tune.Alarm{{Rule: tune.EventsLost, Text: text, Episode: tune.HoldingAt(now)}}, nil
}

// issueAlerts puts issues with a finding before those with only a message, so
// that a flood of messages cannot take their turn.
func issueAlerts(ctx context.Context, data *folder.Folder, now time.Time) ([]activity.Alert, error) {
	issues, err := data.Inbox.IssuesOpenedSince(ctx, now.Add(-tune.Recent))
	var found, told []activity.Alert
	for _, issue := range issues {
		alert := activity.Alert{Source: issue.Source, Rule: tune.NewIssue, Issue: issue.ID, Text: "A new issue: " + issue.Title, Episode: tune.HoldingAt(now)}
		if issue.Regressed {
			alert.Rule, alert.Text = tune.IssueRegressed, "A resolved issue is back: "+issue.Title
		}
		switch issue.Class {
		case reconnect.ClassIntended:
		case "":
			told = append(told, alert)
		default:
			found = append(found, alert)
		}
	}
	return append(found, told...), err
}

// deliver sends the pending alerts, oldest first. One that a stop interrupts
// stays pending, and is sent after the next start.
func deliver(ctx context.Context, data *folder.Folder, client *retryablehttp.Client) error {
	alerts, err := data.Activity.Alerts(ctx)
	if err != nil {
		return err
	}
	for _, alert := range slices.Backward(alerts) {
		if alert.Delivery != activity.DeliveryPending {
			continue
		}
		hook, err := data.Settings.Webhook(ctx)
		if err != nil {
			return err
		}
		delivery, failure := activity.DeliveryNone, ""
		if hook.Wants(alert.Source) {
			delivery = activity.DeliveryDone
			if err := post(ctx, client, hook, alert); err != nil {
				delivery, failure = activity.DeliveryFailed, err.Error()
			}
		}
		if delivery == activity.DeliveryFailed && ctx.Err() != nil {
			return ctx.Err()
		}
		if err := data.Activity.SetDelivery(context.WithoutCancel(ctx), alert.ID, delivery, failure); err != nil {
			return err
		}
	}
	return nil
}
