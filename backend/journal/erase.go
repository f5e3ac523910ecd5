package journal

import (
	"context"
	"errors"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// Erase takes a player out of one source's journal, or out of all.
func (j *Journal) Erase(ctx context.Context, only, player string) error {
	sources, err := j.JournaledSources(ctx)
	for _, source := range sources {
		if err == nil && (only == "" || only == source) {
			err = j.db.Write(ctx, func(t *store.Tx) error {
				return errors.Join(eraseFromCheckpoint(t, source, player), eraseFromBatches(t, j.codec, source, player))
			})
		}
	}
	return err
}

func eraseFromCheckpoint(t *store.Tx, source, player string) error {
	watcher := watch.New(watch.Options{Source: source})
	if err := loadCheckpoint(t, source, watcher); err != nil {
		return err
	}
	watcher.Forget(player)
	checkpoint, err := NewCheckpoint(watcher, 0)
	if err != nil {
		return err
	}
	return storeCheckpoint(t, source, checkpoint)
}

func eraseFromBatches(t *store.Tx, codec codec, source, player string) error {
	batches, err := batchesOf(t, source)
	if err != nil {
		return err
	}
	for _, b := range batches {
		events, err := codec.unpack(b.events)
		if err != nil {
			return err
		}
		kept := slices.DeleteFunc(events, func(event reconnect.Event) bool { return event.Player == player })
		if len(kept) == len(events) {
			continue
		}
		if b.events, err = codec.pack(kept); err == nil {
			err = t.Exec("UPDATE batches SET events = coalesce(?, x'') WHERE seq = ?", b.events, b.seq)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
