// Package journal keeps the events that a watcher has not yet turned into reports.
package journal

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// Journal is the events of every source. It is safe for concurrent use.
type Journal struct {
	db    *store.Store
	codec codec
}

// New gives the journal in a database.
func New(db *store.Store) (*Journal, error) {
	codec, err := newCodec()
	return &Journal{db, codec}, err
}

// Checkpoint is a saved watcher, which stands in for the batches it had observed.
type Checkpoint struct {
	state   parts
	through int64
}

// parts keeps each write apart, which for the compressor is a block of at most 128 KiB.
type parts [][]byte

func (p *parts) Write(data []byte) (int, error) {
	*p = append(*p, bytes.Clone(data))
	return len(data), nil
}

type batch struct {
	seq     int64
	arrived time.Time
	events  []byte
}

// Append puts a batch of events on disk and gives its number.
func (j *Journal) Append(ctx context.Context, source string, events []reconnect.Event) (seq int64, err error) {
	packed, err := j.codec.pack(events)
	if err != nil {
		return 0, reconnect.Errorf(reconnect.ErrInvalid, "the events cannot be stored: %w", err)
	}
	err = j.db.Write(ctx, func(t *store.Tx) error {
		result, err := t.Run("INSERT INTO batches (source, arrived_at, events) VALUES (?, ?, ?)", source, time.Now().UnixMilli(), packed)
		if err == nil {
			seq, err = result.LastInsertId()
		}
		return err
	})
	return seq, err
}

// NewCheckpoint saves a watcher that has observed the batches up to a number.
func NewCheckpoint(watcher *watch.Watcher, through int64) (Checkpoint, error) {
	var state parts
	compressor, err := zstd.NewWriter(&state, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20))
	if err != nil {
		return Checkpoint{}, err
	}
	err = errors.Join(watcher.Save(compressor), compressor.Close())
	return Checkpoint{state, through}, err
}

// Checkpoint stores a checkpoint and trims the batches that it covers.
func (j *Journal) Checkpoint(ctx context.Context, source string, checkpoint Checkpoint) error {
	return j.db.Write(ctx, func(t *store.Tx) error { return storeCheckpoint(t, source, checkpoint) })
}

func storeCheckpoint(t *store.Tx, source string, checkpoint Checkpoint) error {
	if err := t.Exec("DELETE FROM checkpoint_parts WHERE source = ?", source); err != nil {
		return err
	}
	for part, state := range checkpoint.state {
		if err := t.Exec("INSERT INTO checkpoint_parts VALUES (?, ?, ?)", source, part, state); err != nil {
			return err
		}
	}
	return t.Exec("DELETE FROM batches WHERE source = ? AND seq <= ?", source, checkpoint.through)
}

// JournaledSources lists the sources that have something to replay.
func (j *Journal) JournaledSources(ctx context.Context) ([]string, error) {
	return store.All(j.db.Reader(ctx), store.Column[string], "SELECT source FROM checkpoint_parts UNION SELECT source FROM batches")
}

// Replay brings a new watcher to where a source's last one was, and gives the
// number of the last batch that it took, or 0.
func (j *Journal) Replay(ctx context.Context, source string, watcher *watch.Watcher) (int64, error) {
	batches, err := batchesOf(j.db.Reader(ctx), source)
	if err == nil {
		err = loadCheckpoint(j.db.Reader(ctx), source, watcher)
	}
	if err != nil || len(batches) == 0 {
		return 0, err
	}
	last := batches[len(batches)-1]
	downtime := time.Since(last.arrived) // which is no sender's silence
	for _, b := range batches {
		events, err := j.codec.unpack(b.events)
		if err != nil {
			return 0, err
		}
		watcher.Replay(b.arrived.Add(downtime), events)
	}
	return last.seq, nil
}

func batchesOf(db store.Querier, source string) ([]batch, error) {
	fields := func(b *batch) []any { return []any{&b.seq, store.Millis(&b.arrived), &b.events} }
	return store.All(db, fields, "SELECT seq, arrived_at, events FROM batches WHERE source = ? ORDER BY seq", source)
}

func loadCheckpoint(db store.Querier, source string, watcher *watch.Watcher) error {
	states, err := store.All(db, store.Column[[]byte], "SELECT state FROM checkpoint_parts WHERE source = ? ORDER BY part", source)
	if err != nil || len(states) == 0 {
		return err
	}
	state, err := zstd.NewReader(bytes.NewReader(bytes.Join(states, nil)))
	if err != nil {
		return err
	}
	defer state.Close()
	return watcher.Load(state)
}
