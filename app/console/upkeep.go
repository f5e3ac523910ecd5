package console

import (
	"context"
	"log/slog"
	"time"
)

const (
	// firstScreen is how long the page has the processors to itself. An earlier search loads the index itself.
	firstScreen   = time.Second
	sweepInterval = time.Minute
)

// keepInbox loads the search index after the first screen, then applies
// retention until ctx ends.
func (c *Console) keepInbox(ctx context.Context) {
	select {
	case <-ctx.Done():
		return
	case <-time.After(firstScreen):
	}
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
