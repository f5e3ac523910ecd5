package inbox

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/rejoin-console/rejoin/backend/index"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/store"
)

// maxScans is how many searches run at once: a screen's two, and no more, so
// that arriving reports keep some readers and processors.
const maxScans = 2

// sharedIndex is a process's copy of the index. It is loaded by the first search
// and catches up before each one, so it also sees what other processes store.
type sharedIndex struct {
	turn         sync.Mutex          // from taking a snapshot until its scan begins
	scans        *semaphore.Weighted // catching up takes them all
	current      *index.Index
	lastRevision int64 // that current has taken
}

// extent is how far a snapshot of the database goes.
type extent struct{ oldestRevision, lastRevision, lastKey int64 }

// Warm loads the index now, so that the first search does not wait for it, and
// stores any segments that it had to read from rows, as it does after an upgrade.
func (in *Inbox) Warm(ctx context.Context) error {
	if err := in.search(ctx, search.Query{}, func(index.Selection) error { return nil }); err != nil {
		return err
	}
	return in.sealSegments(ctx)
}

// search lends scan the reports that match a query, in an index that is up to date.
func (in *Inbox) search(ctx context.Context, q search.Query, scan func(index.Selection) error) error {
	snapshot, x, err := in.index.borrow(ctx, in.db)
	if err != nil {
		return err
	}
	defer in.index.scans.Release(1)
	defer snapshot.Close()
	selection, err := x.Select(q, lookup{snapshot})
	if err != nil {
		return err
	}
	return scan(selection)
}

// find is search for a scan that has one result and cannot fail.
func find[T any](ctx context.Context, in *Inbox, q search.Query, scan func(index.Selection) T) (result T, err error) {
	err = in.search(ctx, q, func(s index.Selection) error { result = scan(s); return nil })
	return result, err
}

// borrow takes one of the scans, and a snapshot that the index agrees with.
func (s *sharedIndex) borrow(ctx context.Context, db *store.Store) (store.Snapshot, *index.Index, error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	snapshot, err := db.Snapshot(ctx)
	if err != nil {
		return snapshot, nil, err
	}
	fields := func(e *extent) []any { return []any{&e.oldestRevision, &e.lastRevision, &e.lastKey} }
	stored, _, err := store.One(snapshot, fields, `SELECT coalesce((SELECT min(seq) FROM revisions), 0),
		coalesce((SELECT max(seq) FROM revisions), 0), coalesce((SELECT max(key) FROM reports), 0)`)
	if err == nil && (s.current == nil || s.lastRevision < stored.lastRevision || s.current.LastKey() < stored.lastKey) {
		err = s.refresh(ctx, snapshot, stored)
	}
	if err == nil {
		err = s.scans.Acquire(ctx, 1)
	}
	if err != nil {
		snapshot.Close()
	}
	return snapshot, s.current, err
}

// refresh may be interrupted at any segment, and goes on from there the next time.
func (s *sharedIndex) refresh(ctx context.Context, db store.Querier, stored extent) error {
	if err := s.scans.Acquire(ctx, maxScans); err != nil {
		return err
	}
	defer s.scans.Release(maxScans)
	missedRevisions := s.lastRevision+1 < stored.oldestRevision
	for s.current != nil && !missedRevisions && s.lastRevision < stored.lastRevision {
		last := min(s.lastRevision+segmentKeys, stored.lastRevision)
		revised, err := revisionsBetween(db, s.lastRevision+1, last)
		if err != nil {
			return err
		}
		s.current.Revise(revised)
		s.lastRevision = last
	}
	if s.current == nil || missedRevisions || s.current.IsWasteful() {
		s.current, s.lastRevision = index.New(), stored.lastRevision
	}
	for s.current.LastKey() < stored.lastKey {
		arrived, err := arrivalsAfter(db, s.current.LastKey())
		if err != nil {
			return err
		}
		s.current.Append(arrived)
	}
	return nil
}
