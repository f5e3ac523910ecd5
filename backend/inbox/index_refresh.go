package inbox

import (
	"context"
	"database/sql"
	"sync"

	"github.com/rejoin-console/rejoin/backend/search"
)

// sharedIndex is a process's copy of the index. It is loaded by the first search
// and catches up before each one, so it also sees what other processes store.
type sharedIndex struct {
	mu      sync.Mutex
	current *index
}

// Warm loads the index now, so that the first search does not wait for it.
func (in *Inbox) Warm(ctx context.Context) error {
	return in.search(ctx, search.Query{}, func(*index, filter) {})
}

// search gives scan an up-to-date index and the query compiled against it.
// Searches take turns, which leaves the other cores to arriving reports.
func (in *Inbox) search(ctx context.Context, q search.Query, scan func(*index, filter)) error {
	return in.searchWith(ctx, q, func(_ querier, x *index, f filter) error { scan(x, f); return nil })
}

// searchWith also gives scan the snapshot of the database that the index reflects.
func (in *Inbox) searchWith(ctx context.Context, q search.Query, scan func(querier, *index, filter) error) error {
	in.index.mu.Lock()
	defer in.index.mu.Unlock()

	snapshot, err := in.readers.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return explain(in.path, err)
	}
	defer snapshot.Rollback() //nolint:errcheck // it has nothing to undo
	if err := in.index.refresh(ctx, snapshot); err != nil {
		return explain(in.path, err)
	}
	f, err := in.index.current.compile(ctx, snapshot, q)
	if err != nil {
		return explain(in.path, err)
	}
	return explain(in.path, scan(snapshot, in.index.current, f))
}

// refresh may be interrupted at any row, and goes on from there the next time.
func (s *sharedIndex) refresh(ctx context.Context, db *sql.Tx) error {
	var oldest, newest int64
	if err := db.QueryRowContext(ctx,
		"SELECT coalesce((SELECT min(seq) FROM revisions), 0), coalesce((SELECT max(seq) FROM revisions), 0)").Scan(&oldest, &newest); err != nil {
		return err
	}
	// Starting again also frees the terms and players of removed reports.
	if x := s.current; x == nil || x.lastRevision+1 < oldest || x.removed > x.rows+pageRows {
		s.current = newIndex()
		s.current.lastRevision = newest
	}
	x := s.current
	if x.lastRevision < newest {
		if err := x.load(ctx, db, x.replace, `
			SELECT report, coalesce(at, 0), coalesce(player, ''), capture, figures, coalesce(terms, '')
			FROM revisions LEFT JOIN reports ON key = report WHERE seq > ?`, x.lastRevision); err != nil {
			return err
		}
		x.lastRevision = newest
	}
	return x.load(ctx, db, x.add, "SELECT key, at, player, capture, figures, terms FROM reports WHERE key > ? ORDER BY key", x.lastKey)
}

func (x *index) load(ctx context.Context, db querier, put func(row, []termID), query string, after int64) error {
	rows, err := db.QueryContext(ctx, query, after)
	if err != nil {
		return err
	}
	defer rows.Close()
	var (
		key, at       any // scanned as they come, since a conversion goes through text
		capture       any
		player, terms string
		figures       sql.RawBytes
		ids           []termID
	)
	fields := []any{&key, &at, &player, &capture, &figures, &terms}
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		r := row{key: key.(int64), at: at.(int64), figures: decodeFigures(figures), player: x.playerNumber(player)}
		if ids = ids[:0]; terms != "" {
			ids = x.intern(ids, terms)
		}
		put(r, ids)
		if drop, linked := capture.(int64); linked {
			x.drops[r.key], x.drops[drop] = drop, drop
		} else if x.drops[r.key] != r.key {
			delete(x.drops, r.key)
		}
	}
	return rows.Err()
}
