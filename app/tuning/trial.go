package tuning

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// EndTrials reverts each trial when its time is up, until ctx ends. One that ran
// out while the console was stopped is reverted at once.
func EndTrials(ctx context.Context, in *inbox.Inbox, sources *hub.Hub) {
	failing := false
	for ticks := time.Tick(time.Second); ; {
		err := endDue(ctx, in, sources, time.Now())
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

func endDue(ctx context.Context, in *inbox.Inbox, sources *hub.Hub, now time.Time) error {
	trials, err := in.Trials(ctx)
	for _, trial := range trials {
		if !trial.EndsAt.After(now) {
			err = errors.Join(err, Revert(ctx, in, sources, trial, "Rejoin"))
		}
	}
	return err
}

// Revert takes a trial's values back out of the policy. The trial is closed
// last, so that a crash between the two steps only repeats the first.
func Revert(ctx context.Context, in *inbox.Inbox, sources *hub.Hub, trial inbox.Trial, author string) error {
	source, err := sources.Source(ctx, trial.Source)
	if err != nil {
		return err
	}
	_, err = source.ChangePolicy(ctx, inbox.PolicyChange{
		Author: author, Note: fmt.Sprintf("End of the trial of version %d", trial.Version),
		Edit: func(current inbox.PolicyVersion) (reconnect.Policy, error) {
			return trial.Change.Undo(current.Policy), nil
		},
	})
	if err != nil {
		return err
	}
	return in.CloseTrial(ctx, trial)
}
