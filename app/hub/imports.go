package hub

import (
	"context"

	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/journal"
)

// Finish is Flush for the end of an import, after which no drop's outcome is worth waiting for.
func (h *Hub) Finish(ctx context.Context, name string) error {
	s, err := h.Source(ctx, name)
	if err == nil {
		err = s.Flush(ctx)
	}
	if err != nil {
		return err
	}
	s.cutting.Lock()
	defer s.cutting.Unlock()
	return s.cutter.StoreWaiting(ctx)
}

// UndoneImport says what came of undoing an import.
type UndoneImport struct {
	inbox.PastImport
	Expired int `json:"expired,omitempty" doc:"Its events that had left the journal. The reports made of those stay."`
}

// UndoImport removes what an import added, and puts back what it replaced.
func (h *Hub) UndoImport(ctx context.Context, id int64) (undone UndoneImport, err error) {
	if undone.PastImport, err = h.data.Inbox.Undoable(ctx, id); err != nil {
		return undone, err
	}
	if undone.Holds == "events" {
		removed, err := h.retract(ctx, undone.PastImport)
		if err != nil {
			return undone, err
		}
		undone.Expired = max(0, undone.Added-removed)
	}
	return undone, h.data.Inbox.UndoImport(ctx, id)
}

func (h *Hub) retract(ctx context.Context, past inbox.PastImport) (int, error) {
	sums, err := h.data.Inbox.ImportedEvents(ctx, past.ID)
	if err != nil {
		return 0, err
	}
	s, err := h.Source(ctx, past.Source)
	if err == nil {
		err = s.Flush(ctx)
	}
	if err != nil {
		return 0, err
	}
	s.cutting.Lock()
	removed, err := s.cutter.Retract(ctx, journal.Retraction{Since: past.Since, Until: past.Until, Sums: sums})
	s.cutting.Unlock()
	if err != nil {
		return removed, err
	}
	return removed, h.Finish(ctx, past.Source)
}
