// Package alerts checks the alert rules against every source, and delivers what
// they raise to the webhook.
package alerts

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/folder"
)

const (
	checkInterval = 5 * time.Second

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
