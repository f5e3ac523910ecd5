package console

import (
	"context"
	"log/slog"
	"time"
)

const sweepInterval = time.Minute

// keepInbox loads the search index behind the first screen, then applies
// retention until ctx ends.
func (c *Console) keepInbox(ctx context.Context) {
	if err := c.Inbox.Warm(ctx); err != nil && ctx.Err() == nil {
		slog.Error("cannot load the search index", "error", err)
	}
	for ticks := time.Tick(sweepInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if err := c.Inbox.Sweep(ctx, time.Now()); err != nil && ctx.Err() == nil {
			slog.Error("cannot apply retention", "error", err)
		}
	}
}
