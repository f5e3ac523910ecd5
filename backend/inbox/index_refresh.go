package inbox

import (
	"context"
	"database/sql"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/rejoin-console/rejoin/backend/search"
)

// maxScans is how many searches run at once: a screen's two, and no more, so
// that arriving reports keep some readers and processors.
const maxScans = 2

// sharedIndex is a process's copy of the index. It is loaded by the first search
// and catches up before each one, so it also sees what other processes store.
type sharedIndex struct {
	turn    sync.Mutex          // from taking a snapshot until its scan begins
	scans   *semaphore.Weighted // catching up takes them all
	current *index
}

// horizon is how far a snapshot of the database goes.
type horizon struct{ oldestRevision, lastRevision, lastKey int64 }

// Warm loads the index now, so that the first search does not wait for it.
func (in *Inbox) Warm(ctx context.Context) error {
	return in.search(ctx, search.Query{}, func(*index, filter) {})
}

// search gives scan an up-to-date index and the query compiled against it.
func (in *Inbox) search(ctx context.Context, q search.Query, scan func(*index, filter)) error {
	return in.searchWith(ctx, q, func(_ querier, x *index, f filter) error { scan(x, f); return nil })
}

// searchWith also gives scan the snapshot of the database that the index reflects.
func (in *Inbox) searchWith(ctx context.Context, q search.Query, scan func(querier, *index, filter) error) error {
	snapshot, x, err := in.index.borrow(ctx, in.readers)
	if err != nil {
		return explain(in.path, err)
	}
	defer in.index.scans.Release(1)
	defer snapshot.Rollback() //nolint:errcheck // it has nothing to undo
	f, err := x.compile(ctx, snapshot, q)
	if err != nil {
		return explain(in.path, err)
	}
	return explain(in.path, scan(snapshot, x, f))
}

// borrow takes one of the scans, and a snapshot that the index agrees with.
func (s *sharedIndex) borrow(ctx context.Context, readers *sql.DB) (*sql.Tx, *index, error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	snapshot, err := readers.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, nil, err
	}
	var h horizon
	err = snapshot.QueryRowContext(ctx, `SELECT coalesce((SELECT min(seq) FROM revisions), 0), coalesce((SELECT max(seq) FROM revisions), 0),
		coalesce((SELECT max(key) FROM reports), 0)`).Scan(&h.oldestRevision, &h.lastRevision, &h.lastKey)
	if x := s.current; err == nil && (x == nil || x.lastRevision < h.lastRevision || x.lastKey < h.lastKey) {
		err = s.refresh(ctx, snapshot, h)
	}
	if err == nil {
		err = s.scans.Acquire(ctx, 1)
	}
	if err != nil {
		_ = snapshot.Rollback() // it has nothing to undo
	}
	return snapshot, s.current, err
}

// refresh may be interrupted at any segment, and goes on from there the next time.
func (s *sharedIndex) refresh(ctx context.Context, db *sql.Tx, h horizon) error {
	if err := s.scans.Acquire(ctx, maxScans); err != nil {
		return err
	}
	defer s.scans.Release(maxScans)
	// Starting again also frees the terms and players of removed reports.
	if x := s.current; x == nil || x.lastRevision+1 < h.oldestRevision || x.removed > x.rows+pageRows {
		s.current = newIndex()
		s.current.lastRevision = h.lastRevision
	}
	x := s.current
	for x.lastRevision < h.lastRevision {
		revised, err := revisionsBetween(ctx, db, x.lastRevision+1, x.lastRevision+segmentKeys)
		if err != nil {
			return err
		}
		x.take(revised, x.replace)
		x.lastRevision += int64(max(len(revised.Keys), 1)) // they are numbered with no gaps
	}
	for x.lastKey < h.lastKey {
		arrived, err := arrivalsAfter(ctx, db, x.lastKey)
		if err != nil {
			return err
		}
		x.take(arrived, x.add)
	}
	return nil
}

// arrivalsAfter gives the next reports after a key, of which there must be one.
func arrivalsAfter(ctx context.Context, db *sql.Tx, key int64) (*segment, error) {
	var next int64
	if err := db.QueryRowContext(ctx, "SELECT min(key) FROM reports WHERE key > ?", key).Scan(&next); err != nil {
		return nil, err
	}
	first, last := segmentOf(next)
	if key == 0 || key < first {
		if sealed, err := sealedSegment(ctx, db, first); sealed != nil || err != nil {
			return sealed, err
		}
	}
	return arrivalsBetween(ctx, db, next, last)
}
