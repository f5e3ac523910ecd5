package journal

import (
	"context"
	"errors"
	"time"

	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// Nothing here touches a capture, and none of it may run beside a Cut of the same source.

// youngest is the age below which a page outlasts any quota, so that a drop is not cut off from its start.
const youngest = 15 * time.Minute

// Expire removes a source's pages that arrived before a time, and then the oldest until the rest fit in a quota.
// A player's pages stay while a drop of theirs has yet to be stored.
func (j *Journal) Expire(ctx context.Context, source string, before time.Time, quotaBytes int64, now time.Time) error {
	const oldest = `stored_at < ?2 AND player NOT IN
		(SELECT player FROM drops INDEXED BY drops_due WHERE source = ?1 AND due_at IS NOT NULL) ORDER BY stored_at`
	if err := j.removePages(ctx, source, nil, oldest, before.UnixMilli()); err != nil {
		return err
	}
	if err := j.removePages(ctx, source, &quotaBytes, oldest, now.Add(-youngest).UnixMilli()); err != nil {
		return err
	}
	return j.db.Exec(ctx, "DELETE FROM set_aside WHERE source = ? AND stored_at < ?", source, before.UnixMilli())
}

// Forget removes a player's pages, so that nothing before now bears on their next drop.
func (j *Journal) Forget(ctx context.Context, source, player string) error {
	return j.removePages(ctx, source, nil, "player = ?2 ORDER BY minute", player)
}

// removePages takes the pages that meet a condition, a few to a transaction, and stops early once under a quota.
func (j *Journal) removePages(ctx context.Context, source string, quota *int64, condition string, value any) error {
	for more := true; more; {
		if err := j.db.Write(ctx, func(tx *store.Tx) error {
			used, _, err := store.One(tx, store.Column[int64], "SELECT bytes FROM journals WHERE source = ?", source)
			if more = false; err != nil || (quota != nil && used <= *quota) {
				return err
			}
			rows, err := pageRows(tx, condition+" LIMIT 200", source, value)
			if more = len(rows) > 0; !more {
				return err
			}
			e := &edit{tx: tx, source: source}
			for _, row := range rows {
				if quota == nil || used+int64(e.growth) > *quota {
					err = errors.Join(err, e.removePage(row))
				}
			}
			return errors.Join(err, e.close())
		}); err != nil {
			return err
		}
	}
	return nil
}

func (e *edit) removePage(row pageRow) error {
	e.growth -= len(row.body)
	next, _, err := store.One(e.tx, store.Column[*watch.Minute],
		"SELECT min(minute) FROM pages WHERE source = ? AND player = ? AND minute > ?", e.source, row.player, row.minute)
	if err := errors.Join(err, e.tx.Exec("DELETE FROM pages WHERE key = ?", row.key)); err != nil {
		return err
	}
	if p, damage := row.decode(); damage == nil {
		return e.removeMarks(row.player, p.marks(next))
	}
	return e.removeUnlistedMarks(row.player)
}

// DeleteSource removes the batches that were appended after Clear. It must share
// a transaction with the source's own deletion, after which Append takes no more.
func DeleteSource(tx *store.Tx, source string) error {
	return tx.Exec("DELETE FROM batches WHERE source = ?", source)
}

// Clear removes all of a source's events.
func (j *Journal) Clear(ctx context.Context, source string) error {
	// The large tables go in parts, so that other writers have their turns.
	for _, statement := range []string{
		"DELETE FROM batches WHERE source = ?",
		"DELETE FROM pages WHERE key IN (SELECT key FROM pages WHERE source = ? LIMIT 2000)",
		"DELETE FROM stays WHERE source = ?1 AND until IN (SELECT until FROM stays WHERE source = ?1 LIMIT 10000)",
		"DELETE FROM drops WHERE source = ?1 AND at IN (SELECT at FROM drops WHERE source = ?1 LIMIT 10000)",
		"DELETE FROM stale_spans WHERE source = ?",
		"DELETE FROM age_limits WHERE source = ?",
		"DELETE FROM set_aside WHERE source = ?",
		"DELETE FROM journals WHERE source = ?",
	} {
		for more := true; more; {
			if err := j.db.Write(ctx, func(tx *store.Tx) (err error) {
				more, err = tx.Changed(statement, source)
				return err
			}); err != nil {
				return err
			}
		}
	}
	return nil
}
