package journal

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// arrival is what one round has for one player.
type arrival struct {
	player string
	events Batch          // in the order of their arrival, with no player
	at     int64          // when the last of them arrived, in Unix milliseconds
	reread []watch.Minute // pages to read again, whether or not they get events
}

// waiting is the oldest batches of a source, sorted out by player.
type waiting struct {
	players map[string]*arrival
	damaged []aside
	last    int64 // the number of the last batch
	bytes   int
}

func (w *waiting) of(player string) *arrival {
	if w.players[player] == nil {
		player = strings.Clone(player) // which lets go of the batch that it is part of
		w.players[player] = &arrival{player: player}
	}
	return w.players[player]
}

// file puts the oldest batches into pages, and gives their size. They are deleted
// last, and filing an event twice changes nothing, so a failure loses none.
func (c *Cutter) file(ctx context.Context, now time.Time) (bytes int, err error) {
	syncedSince, _, err := store.One(c.reader(ctx), func(at *time.Time) []any { return []any{store.Millis(at)} },
		"SELECT syncs_since FROM journals WHERE source = ?", c.source.Name)
	if err != nil {
		return 0, err
	}
	c.source.SyncsSince = syncedSince
	w, err := c.readBatches(ctx)
	if err != nil || w.last == 0 {
		return 0, err
	}
	if !c.source.SyncsSince.Equal(syncedSince) {
		if err := c.rereadUnsynced(ctx, w, syncedSince); err != nil {
			return 0, err
		}
	}
	// In the order of the index, so that each transaction touches few of its pages.
	arrivals := slices.SortedFunc(maps.Values(w.players), func(a, b *arrival) int { return strings.Compare(a.player, b.player) })
	if err := inChunks(ctx, arrivals, c.Limits.Chunk, func(ctx context.Context, chunk []*arrival) error {
		return c.fileChunk(ctx, chunk, now)
	}); err != nil {
		return 0, err
	}
	return w.bytes, c.journal.db.Write(ctx, func(tx *store.Tx) error {
		for _, batch := range w.damaged {
			if err := batch.store(tx, c.source.Name); err != nil {
				return err
			}
		}
		return errors.Join(
			storeSyncsSince(tx, c.source.Name, c.source.SyncsSince),
			tx.Exec("DELETE FROM batches WHERE source = ? AND seq <= ?", c.source.Name, w.last))
	})
}

var errEnough = errors.New("the round is full")

func (c *Cutter) readBatches(ctx context.Context) (*waiting, error) {
	w := &waiting{players: map[string]*arrival{}}
	var arrived int64
	var body []byte
	err := store.Each(c.reader(ctx), []any{&w.last, &arrived, &body}, func() error {
		if damage := guard(func() error { return c.sortOut(w, body, arrived) }); damage != nil {
			w.damaged = append(w.damaged, aside{body: body, cause: damage})
		}
		if w.bytes >= c.Limits.RoundBytes {
			return errEnough
		}
		return nil
	}, "SELECT seq, arrived_at, events FROM batches WHERE source = ? ORDER BY seq", c.source.Name)
	if errors.Is(err, errEnough) {
		err = nil
	}
	return w, err
}

func (c *Cutter) sortOut(w *waiting, body []byte, arrived int64) error {
	data, err := c.journal.codec.Decompress(body)
	if err != nil {
		return errDamaged
	}
	batch := string(data)
	w.bytes += len(batch)
	for player, event := range packed.Entries(batch) {
		if event.Step() == reconnect.Synced && !c.source.SyncsAt(event.At()) && event.Unpack().By != reconnect.ByTap {
			c.source.NoteSynced(event.At())
		}
		if player != "" {
			a := w.of(player)
			a.events, a.at = packed.AppendEntry(a.events, "", event), arrived
		}
	}
	return nil
}

// rereadUnsynced adds to a round the pages that were read when the source was not known to report synced.
func (c *Cutter) rereadUnsynced(ctx context.Context, w *waiting, knownSince time.Time) error {
	if knownSince.IsZero() {
		knownSince = watch.Never.Time()
	}
	var player string
	var minute watch.Minute
	return store.Each(c.reader(ctx), []any{&player, &minute}, func() error {
		a := w.of(player)
		a.reread = append(a.reread, minute)
		return nil
	}, "SELECT player, minute FROM pages WHERE source = ? AND minute >= ? AND minute < ?",
		c.source.Name, watch.MinuteOf(c.source.SyncsSince), watch.MinuteOf(knownSince))
}

func storeSyncsSince(tx *store.Tx, source string, since time.Time) error {
	if since.IsZero() {
		return nil
	}
	return tx.Exec(`INSERT INTO journals (source, syncs_since) VALUES (?1, ?2)
		ON CONFLICT DO UPDATE SET syncs_since = ?2 WHERE syncs_since IS NOT ?2`, source, since.UnixMilli())
}

// fileChunk commits the pages of some players together with their marks.
func (c *Cutter) fileChunk(ctx context.Context, arrivals []*arrival, now time.Time) error {
	var revisions []*revision
	var voided []string
	for _, a := range arrivals {
		r, err := c.revise(c.reader(ctx), a)
		if err != nil {
			return err
		}
		revisions, voided = append(revisions, r), append(voided, r.voided()...)
		a.events = nil // the round's memory shrinks as it goes
	}
	retraction, err := c.journal.inbox.Prepare(ctx, nil, voided)
	if err != nil {
		return err
	}
	if err := c.journal.db.Write(ctx, func(tx *store.Tx) error {
		edit := &edit{tx: tx, source: c.source.Name, now: now}
		for _, r := range revisions {
			if err := edit.revise(r); err != nil {
				return err
			}
		}
		return errors.Join(edit.close(), retraction.Store(tx))
	}); err != nil {
		return err
	}
	for _, r := range revisions {
		if r.presence != nil && c.Roster != nil {
			c.Roster.Put(r.presence, now)
		}
	}
	return nil
}
