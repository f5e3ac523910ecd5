package inbox

import (
	"context"
	"errors"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// eraseFromJournals takes a player out of one source's journal, or out of all.
func (in *Inbox) eraseFromJournals(ctx context.Context, only, player string) error {
	sources, err := in.JournaledSources(ctx)
	for _, source := range sources {
		if err == nil && (only == "" || only == source) {
			err = in.transact(ctx, func(t *transaction) error {
				return errors.Join(t.eraseFromCheckpoint(source, player), t.eraseFromBatches(in.codec, source, player))
			})
		}
	}
	return err
}

func (t *transaction) eraseFromCheckpoint(source, player string) error {
	watcher := watch.New(watch.Options{Source: source})
	if err := loadCheckpoint(context.Background(), t, source, watcher); err != nil {
		return err
	}
	watcher.Forget(player)
	checkpoint, err := NewCheckpoint(watcher, 0)
	if err != nil {
		return err
	}
	return t.checkpoint(source, checkpoint)
}

func (t *transaction) eraseFromBatches(codec codec, source, player string) error {
	batches, err := batchesOf(context.Background(), t, source)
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
			err = t.exec("UPDATE batches SET events = coalesce(?, x'') WHERE seq = ?", b.events, b.seq)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
