package alerts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// The shares of a quota at which its alert starts and ends.
const quotaFilling, quotaFreed = 0.8, 0.75

func check(ctx context.Context, data *folder.Folder, now time.Time) error {
	all, err := issueAlarms(ctx, data, now)
	if err != nil {
		return err
	}
	alerts, err := data.Activity.Alerts(ctx)
	if err != nil {
		return err
	}
	fellFrom := map[string]float64{}
	for _, alert := range alerts {
		if alert.Rule == tune.SuccessFalling && alert.Open() {
			fellFrom[alert.Source] = alert.Usual
		}
	}
	sources, err := data.Settings.Sources(ctx)
	for _, source := range sources {
		alarms, failure := alarmsOf(ctx, data, source.Name, fellFrom[source.Name], now)
		filling, usageErr := quotaAlarms(ctx, data, source, now)
		losses, journalErr := lossAlarms(ctx, data, source.Name, now)
		for _, alarm := range slices.Concat(alarms, filling, losses) {
			all = append(all, activity.Alarm{Source: source.Name, Alarm: alarm})
		}
		err = errors.Join(err, failure, usageErr, journalErr)
	}
	return errors.Join(err, data.Activity.Raise(ctx, all, now))
}

func alarmsOf(ctx context.Context, data *folder.Folder, source string, fellFrom float64, now time.Time) ([]tune.Alarm, error) {
	policy, err := data.Settings.Policy(ctx, source)
	if err != nil {
		return nil, err
	}
	var alarms []tune.Alarm
	lastDay := search.Query{}.InSource(source).Between(now.Add(-tune.Baseline), time.Time{})
	err = data.Inbox.WithPopulation(ctx, lastDay, &tune.Lens{}, func(drops tune.Population) {
		alarms = tune.Alarms(drops, policy.Policy.Grace, fellFrom, now)
	})
	return alarms, err
}

// quotaAlarms watches only the quota for filed reports. Past it they are refused,
// while the quotas of captures make room by themselves and are meant to be full.
func quotaAlarms(ctx context.Context, data *folder.Folder, source settings.Source, now time.Time) ([]tune.Alarm, error) {
	usage, err := data.Inbox.Usage(ctx, source.Name)
	if err != nil {
		return nil, err
	}
	share := usage.Shares(source.SourceSettings)["filed_quota_mb"]
	alarm := tune.Alarm{
		Rule: tune.QuotaFilling, Episode: tune.HoldingAt(now), FollowUp: share < quotaFilling, Over: share < quotaFreed,
		Text: fmt.Sprintf("Filed reports take %.0f%% of their %d MiB.", 100*share, source.FiledQuota),
	}
	if !alarm.Over {
		alarm.Text += " Once that is full, new ones are refused: delete some, or raise filed_quota_mb."
	}
	return []tune.Alarm{alarm}, nil
}

func lossAlarms(ctx context.Context, data *folder.Folder, source string, now time.Time) ([]tune.Alarm, error) {
	aside, err := data.Journal.SetAside(ctx, source)
	if err != nil {
		return nil, err
	}
	if now.Sub(aside.LastAt) > tune.Recent {
		text := fmt.Sprintf("No events have been set aside for %.0f minutes.", tune.Recent.Minutes())
		return []tune.Alarm{{Rule: tune.EventsLost, Text: text, Episode: tune.HoldingAt(now), FollowUp: true, Over: true}}, nil
	}
	text := "Some events were set aside and do not count, so reports may be missing: " + aside.Cause + "."
	return []tune.Alarm{{Rule: tune.EventsLost, Text: text, Episode: tune.HoldingAt(now)}}, nil
}

// issueAlarms puts issues with a finding before those with only a message, so
// that a flood of messages cannot take their turn.
func issueAlarms(ctx context.Context, data *folder.Folder, now time.Time) ([]activity.Alarm, error) {
	issues, err := data.Inbox.IssuesOpenedSince(ctx, now.Add(-tune.Recent))
	var found, told []activity.Alarm
	for _, issue := range issues {
		alarm := activity.Alarm{Source: issue.Source, Issue: issue.ID, Alarm: tune.Alarm{
			Rule: tune.NewIssue, Text: "A new issue: " + issue.Title,
			Episode: tune.Episode{Since: issue.OpenedAt, Seen: issue.OpenedAt},
		}}
		if issue.Regressed {
			alarm.Rule, alarm.Text = tune.IssueRegressed, "A resolved issue is back: "+issue.Title
		}
		switch issue.Class {
		case reconnect.ClassIntended:
		case "":
			told = append(told, alarm)
		default:
			found = append(found, alarm)
		}
	}
	return append(found, told...), err
}
