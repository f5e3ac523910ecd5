package console

import (
	"context"
	"log/slog"
	"time"
)

const (
	// firstScreen is how long the page has the processors to itself. An earlier search loads the index itself.
	firstScreen   = time.Second
	scrubInterval = 2 * time.Second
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
		slog.Error("cannot load and store the search index", "error", err)
	}
	for ticks := time.Tick(c.Hub.RetentionInterval); ; {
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

// finishErasures overwrites erased data as soon as the reader that held it is
// gone, until ctx ends. The erasure may be of another process, or from before a restart.
func (c *Console) finishErasures(ctx context.Context) {
	failing := false
	for ticks := time.Tick(scrubInterval); ; {
		_, err := c.Store.FinishScrub(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			slog.Error("cannot overwrite erased data; trying again", "error", err)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}
