// Package hub is the running pipeline. Each source's events go to the journal, and
// one goroutine for each source turns them into its live view and its captures.
package hub

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// Sim names the source of the simulated server.
const Sim = settings.SimSource

// lookInterval is how often the hub looks for batches that another process appended.
const lookInterval = time.Second

// Hub holds the sources that are in use. It is safe for concurrent use.
type Hub struct {
	// RetentionInterval is how often each source lets go of old events. Set it before the first source is used.
	RetentionInterval time.Duration

	data *folder.Folder

	// Deletions take turns. A second one could otherwise unlist a new source of the same name, and leave it running.
	deleting sync.Mutex

	mu      sync.Mutex
	sources map[string]*Source
	closed  bool
}

// New makes a hub on a data folder, which may have only one at a time.
func New(f *folder.Folder) *Hub {
	return &Hub{RetentionInterval: time.Minute, data: f, sources: map[string]*Source{}}
}

// Source returns a source that the folder knows, or reconnect.ErrNotFound.
func (h *Hub) Source(ctx context.Context, name string) (*Source, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if source, ok := h.sources[name]; ok {
		return source, nil
	}
	if h.closed {
		return nil, reconnect.Errorf(reconnect.ErrBusy, "Rejoin is stopping")
	}
	source, err := startSource(ctx, h.data, name, h.RetentionInterval)
	if err == nil {
		h.sources[name] = source
	}
	return source, err
}

// EnsureSource is Source, but makes a source that is new.
func (h *Hub) EnsureSource(ctx context.Context, name string) (*Source, error) {
	if _, err := h.data.Settings.EnsureSource(ctx, name); err != nil {
		return nil, err
	}
	return h.Source(ctx, name)
}

// Sources lists, by name, the sources that have events or have been used since the start.
func (h *Hub) Sources() []*Source {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.SortedFunc(maps.Values(h.sources), func(a, b *Source) int { return strings.Compare(a.Name, b.Name) })
}

// Resume takes up each source where the last console left it. A failure leaves the other sources in use.
func (h *Hub) Resume(ctx context.Context) {
	names, err := h.data.Journal.Sources(ctx)
	if err = errors.Join(err, h.wake(ctx, names)); err != nil {
		slog.Error("cannot take up the journal of events", "error", err)
	}
	var settling sync.WaitGroup
	for _, source := range h.Sources() {
		settling.Go(func() { source.Settle(ctx) })
	}
	settling.Wait()
}

// Run has the sources cut what commands such as import append, and note the end of their faults, until ctx ends.
func (h *Hub) Run(ctx context.Context) {
	for ticks := time.Tick(lookInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if names, err := h.data.Journal.Unfiled(ctx); err == nil {
			_ = h.wake(ctx, names) // Resume has logged what cannot be started
		}
		for _, source := range h.Sources() {
			if source.Target() != nil { // no other source has faults
				_, _ = source.noteFinished(ctx) // the next tick tries again
			}
		}
	}
}

func (h *Hub) wake(ctx context.Context, names []string) (failures error) {
	for _, name := range names {
		source, err := h.Source(ctx, name)
		if failures = errors.Join(failures, err); err == nil {
			source.wake()
		}
	}
	return failures
}

// Flush returns once every source's events so far are in the live view and the inbox.
func (h *Hub) Flush(ctx context.Context) (err error) {
	for _, source := range h.Sources() {
		err = errors.Join(err, source.Flush(ctx))
	}
	return err
}

// DeleteSource stops a source and deletes it. If that fails, the source starts again when it is next used.
func (h *Hub) DeleteSource(ctx context.Context, name string) (folder.Erasure, error) {
	h.deleting.Lock()
	defer h.deleting.Unlock()
	source, err := h.Source(ctx, name)
	if err != nil {
		return folder.Erasure{}, err
	}
	source.halt()
	source.cutting.Lock() // an import may be ending, or being undone
	defer source.cutting.Unlock()
	erased, err := h.data.DeleteSource(ctx, name)
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.sources, name)
	return erased, err
}

// Close stops the sources, and stores each drop that has no outcome yet as it stands.
func (h *Hub) Close() (err error) {
	h.mu.Lock()
	h.closed = true
	h.mu.Unlock()
	for _, source := range h.Sources() {
		err = errors.Join(err, source.close())
	}
	return err
}
