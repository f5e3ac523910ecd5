package tuning

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// EndTrials reverts each trial when its time is up, until ctx ends. One that ran
// out while the console was stopped is reverted at once.
func EndTrials(ctx context.Context, data *folder.Folder, sources *hub.Hub) {
	failing := false
	for ticks := time.Tick(time.Second); ; {
		err := endDue(ctx, data, sources, time.Now())
		if err != nil && !failing && ctx.Err() == nil {
			slog.Error("cannot end a trial; trying again", "error", err)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

func endDue(ctx context.Context, data *folder.Folder, sources *hub.Hub, now time.Time) error {
	trials, err := data.Settings.Trials(ctx)
	for _, trial := range trials {
		if !trial.EndsAt.After(now) {
			err = errors.Join(err, Revert(ctx, data, sources, trial, "Rejoin"))
		}
	}
	return err
}

// Revert takes a trial's values back out of the policy, and ends it.
func Revert(ctx context.Context, data *folder.Folder, sources *hub.Hub, trial settings.Trial, author string) error {
	source, err := sources.Source(ctx, trial.Source)
	if err != nil {
		return err
	}
	_, err = source.ChangePolicy(ctx, settings.PolicyChange{
		Author: author, Note: fmt.Sprintf("End of the trial of version %d", trial.Version),
		Edit: func(current settings.PolicyVersion) (reconnect.Policy, error) {
			// No change can come between this read and the edit, as the edit holds the only writer.
			open, err := data.Settings.Trial(ctx, trial.Source)
			if open == nil || open.Version != trial.Version {
				return current.Policy, err
			}
			return open.Reverted, nil
		},
	})
	if err != nil {
		return err
	}
	return data.Settings.CloseTrial(ctx, trial)
}
