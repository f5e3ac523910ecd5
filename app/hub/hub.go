// Package hub is the running pipeline: each source's events go in, and its live
// view and stored captures come out.
package hub

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/folder"
)

// Sim names the source of the simulated server.
const Sim = "sim"

const flushInterval = 100 * time.Millisecond

// Hub holds the sources that are in use. It is safe for concurrent use.
type Hub struct {
	data *folder.Folder

	mu      sync.Mutex
	sources map[string]*Source
}

// New makes a hub that stores in an inbox.
func New(data *folder.Folder) *Hub {
	return &Hub{data: data, sources: map[string]*Source{}}
}

// Source returns a source that the inbox knows, or reconnect.ErrNotFound.
func (h *Hub) Source(ctx context.Context, name string) (*Source, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if source, ok := h.sources[name]; ok {
		return source, nil
	}
	source, err := loadSource(ctx, h.data, name)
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

// Sources lists the sources that have been used since the start.
func (h *Hub) Sources() []*Source {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.sources))
}

// Run stores captures as they are made, until ctx ends.
func (h *Hub) Run(ctx context.Context) {
	failing := false
	for ticks := time.Tick(flushInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		err := h.Flush(context.WithoutCancel(ctx))
		if err != nil && !failing {
			slog.Error("cannot store captures; keeping them and trying again", "error", err)
		}
		failing = err != nil
	}
}

// Flush stores every capture made so far.
func (h *Hub) Flush(ctx context.Context) error {
	return h.flush(ctx, false)
}

func (h *Hub) flush(ctx context.Context, closing bool) error {
	var failures []error
	for _, source := range h.Sources() {
		failures = append(failures, source.flush(ctx, closing))
	}
	return errors.Join(failures...)
}

// Drop stops a source and calls remove, which deletes it from the disk.
func (h *Hub) Drop(ctx context.Context, name string, remove func() error) error {
	source, err := h.Source(ctx, name)
	if err != nil {
		return err
	}
	if err := errors.Join(source.flush(ctx, true), remove()); err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.sources, name)
	return h.data.Store.Exec(ctx, "DELETE FROM checkpoint_parts WHERE source = ?", name)
}
