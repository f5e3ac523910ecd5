// Package alerts checks the alert rules against every source, and delivers what
// they raise to the webhook.
package alerts

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/tune"
)

const (
	checkInterval = 5 * time.Second

	// Eight retries, from a second apart to a minute, ride out a three-minute outage.
	retries   = 8
	firstWait = time.Second
)

// Run checks and delivers until ctx ends. A slow webhook delays no check.
func Run(ctx context.Context, in *inbox.Inbox) {
	client := newClient(retries, firstWait)
	defer client.HTTPClient.CloseIdleConnections()
	checked := make(chan struct{}, 1)
	var delivering sync.WaitGroup
	defer delivering.Wait()
	defer close(checked)
	delivering.Go(func() {
		for range checked {
			logFailure(ctx, "cannot deliver alerts", deliver(ctx, in, client))
		}
	})
	for ticks := time.Tick(checkInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		logFailure(ctx, "cannot check for alerts", check(ctx, in, time.Now()))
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

func check(ctx context.Context, in *inbox.Inbox, now time.Time) error {
	holding, err := issueAlerts(ctx, in, now)
	if err != nil {
		return err
	}
	sources, err := in.Sources(ctx)
	for _, source := range sources {
		alarms, failure := alarmsOf(ctx, in, source.Name, now)
		for _, alarm := range alarms {
			holding = append(holding, inbox.Alert{Source: source.Name, Rule: alarm.Rule, Text: alarm.Text, Episode: alarm.Episode})
		}
		err = errors.Join(err, failure)
	}
	return errors.Join(err, in.Raise(ctx, holding, now))
}

func alarmsOf(ctx context.Context, in *inbox.Inbox, source string, now time.Time) ([]tune.Alarm, error) {
	policy, err := in.Policy(ctx, source)
	if err != nil {
		return nil, err
	}
	var alarms []tune.Alarm
	lastDay := search.Query{}.InSource(source).Between(now.Add(-tune.Baseline), time.Time{})
	err = in.WithPopulation(ctx, lastDay, &tune.Lens{}, func(drops tune.Population) {
		alarms = tune.Alarms(drops, policy.Policy.Grace, now)
	})
	return alarms, err
}

// issueAlerts puts issues with a finding before those with only a message, so
// that a flood of messages cannot take their turn.
func issueAlerts(ctx context.Context, in *inbox.Inbox, now time.Time) ([]inbox.Alert, error) {
	issues, err := in.IssuesOpenedSince(ctx, now.Add(-tune.Recent))
	var found, told []inbox.Alert
	for _, issue := range issues {
		alert := inbox.Alert{Source: issue.Source, Rule: tune.NewIssue, Issue: issue.ID, Text: "A new issue: " + issue.Title, Episode: tune.HoldingAt(now)}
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
func deliver(ctx context.Context, in *inbox.Inbox, client *retryablehttp.Client) error {
	alerts, err := in.Alerts(ctx)
	if err != nil {
		return err
	}
	for _, alert := range slices.Backward(alerts) {
		if alert.Delivery != inbox.DeliveryPending {
			continue
		}
		hook, err := in.Webhook(ctx)
		if err != nil {
			return err
		}
		delivery, failure := inbox.DeliveryNone, ""
		if hook.Wants(alert.Source) {
			delivery = inbox.DeliveryDone
			if err := post(ctx, client, hook, alert); err != nil {
				delivery, failure = inbox.DeliveryFailed, err.Error()
			}
		}
		if delivery == inbox.DeliveryFailed && ctx.Err() != nil {
			return ctx.Err()
		}
		if err := in.SetDelivery(context.WithoutCancel(ctx), alert.ID, delivery, failure); err != nil {
			return err
		}
	}
	return nil
}
