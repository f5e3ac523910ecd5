package journal

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// Limits bound a Cutter's memory. They change no report.
type Limits struct {
	RoundBytes int // of batches that are filed together
	Chunk      int // players or drops in one transaction
	Slice      int // drops that are stamped together
}

// DefaultLimits suit a console. A round reads each player's page once, however many
// events it has for them, so the more that is waiting the less each event costs.
var DefaultLimits = Limits{RoundBytes: 40 << 20, Chunk: 256, Slice: 50_000}

// Cutter turns one source's batches into captures. A source may have only one
// at a time, in any process, and its methods are for one goroutine.
type Cutter struct {
	Limits Limits
	Roster *watch.Roster // is told of each player whose last page changes, unless it is nil

	journal *Journal
	source  watch.Source
}

// Cutter makes the cutter of a source.
func (j *Journal) Cutter(source watch.Source) *Cutter {
	return &Cutter{Limits: DefaultLimits, journal: j, source: source}
}

// Round is what came of one Cut.
type Round struct {
	Bytes   int       // of the batches that it finished
	More    bool      // it stopped at its limit, so more may be waiting
	NextDue time.Time // when a drop will have waited long enough for its outcome; zero if none waits
}

// Cut files some of the waiting batches, and stores the captures that are then
// due. If it fails or the process dies, the next Cut goes on from there.
func (c *Cutter) Cut(ctx context.Context, now time.Time) (round Round, err error) {
	if round.Bytes, err = c.file(ctx, now); err == nil {
		err = c.stamp(ctx, now)
	}
	if err == nil {
		err = c.capture(ctx, now)
	}
	if err == nil {
		round.More = round.Bytes >= c.Limits.RoundBytes
		round.NextDue, _, err = store.One(c.reader(ctx), func(at *time.Time) []any { return []any{store.Millis(at)} },
			"SELECT min(due_at) FROM drops WHERE source = ? AND due_at IS NOT NULL", c.source.Name)
	}
	return round, err
}

// Finish cuts every waiting batch, and stores each drop that has no outcome yet
// as it stands. Later events still revise it.
func (c *Cutter) Finish(ctx context.Context) error {
	for {
		if round, err := c.Cut(ctx, time.Now()); err != nil {
			return err
		} else if !round.More {
			return c.StoreWaiting(ctx)
		}
	}
}

// StoreWaiting stores each filed drop that has no outcome yet as it stands.
func (c *Cutter) StoreWaiting(ctx context.Context) error {
	return c.capture(ctx, watch.Never.Time())
}

// Rejudge has every capture diagnosed again by the next Cut, for when the terms of the past have changed.
func (c *Cutter) Rejudge(ctx context.Context) error {
	for after := -watch.Never; ; {
		// In parts, so that other writers have their turns.
		last, _, err := store.One(c.reader(ctx), store.Column[sql.Null[watch.Instant]],
			"SELECT max(at) FROM (SELECT at FROM drops WHERE source = ? AND at > ? ORDER BY at LIMIT 2000)", c.source.Name, after)
		if err == nil && last.Valid {
			err = c.journal.db.Exec(ctx, "UPDATE drops SET due_at = 0 WHERE source = ? AND at > ? AND at <= ?", c.source.Name, after, last.V)
		}
		if after = last.V; err != nil || !last.Valid {
			return err
		}
	}
}

// reader takes no snapshot. Nobody else changes what a Cutter reads, and a
// snapshot that is always open would keep the write-ahead log from ever emptying.
func (c *Cutter) reader(ctx context.Context) store.Querier {
	return c.journal.db.Reader(context.WithoutCancel(ctx)) // a query that can be cancelled costs two goroutines
}

// inChunks works on a few chunks at once, so that some are read while others wait for the disk.
func inChunks[T any](ctx context.Context, items []T, size int, work func(context.Context, []T) error) error {
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(4)
	for chunk := range slices.Chunk(items, size) {
		if ctx.Err() != nil {
			workers.Go(ctx.Err)
			break
		}
		workers.Go(func() error { return work(ctx, chunk) })
	}
	return workers.Wait()
}
