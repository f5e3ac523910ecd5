package store

import (
	"context"
	"errors"
	"time"
)

// Deleted rows are overwritten in the newest copy of their pages. Older copies stay in the
// database file and its log until a checkpoint, which any reader of the old state holds up.

const (
	scrubAttempts = 10 // together they outlast a search, but not a backup
	scrubPause    = 100 * time.Millisecond
)

// Scrub removes from the files every byte of what has been deleted. While a
// long reader such as a backup still needs them, it reports that it is pending.
func (s *Store) Scrub(ctx context.Context) (pending bool, err error) {
	if err := s.Exec(ctx, "INSERT INTO pending_scrubs DEFAULT VALUES"); err != nil {
		return true, err
	}
	for attempt := 1; ; attempt++ {
		if pending, err = s.FinishScrub(ctx); !pending || err != nil || attempt == scrubAttempts {
			return pending, err
		}
		time.Sleep(scrubPause)
	}
}

// FinishScrub tries once to finish any scrub that is pending, whichever process began it.
func (s *Store) FinishScrub(ctx context.Context) (pending bool, err error) {
	last, pending, err := One(s.Reader(ctx), Column[int64], "SELECT id FROM pending_scrubs ORDER BY id DESC LIMIT 1")
	if !pending || err != nil {
		return pending, err
	}
	if busy, err := s.writer.emptyLog(); busy || err != nil {
		return true, explain(err)
	}
	return false, s.Exec(ctx, "DELETE FROM pending_scrubs WHERE id <= ?", last)
}

// emptyLog copies the write-ahead log into the database and truncates it. Every
// writer waits meanwhile, so it waits for readers only as long as a quick query takes.
func (w *writer) emptyLog() (busy bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	ctx := context.Background()
	if _, err := w.conn.ExecContext(ctx, "PRAGMA busy_timeout(20)"); err != nil {
		return false, err
	}
	err = w.conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int))
	_, restoreErr := w.conn.ExecContext(ctx, "PRAGMA "+waitForLocks)
	return busy, errors.Join(err, restoreErr)
}
