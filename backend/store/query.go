package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"
)

// Querier is where a query runs: a Tx, a Snapshot, or what Store.Reader returns.
type Querier interface {
	query(query string, args []any) (*sql.Rows, error)
	failed(err error) error
}

// Reader runs each query on what has been committed when it starts.
func (s *Store) Reader(ctx context.Context) Querier { return reader{s, ctx} }

type reader struct {
	store *Store
	ctx   context.Context
}

func (r reader) query(query string, args []any) (*sql.Rows, error) {
	statement, ok := r.store.queries.Load(query)
	if !ok {
		fresh, err := r.store.readers.PrepareContext(r.ctx, query)
		if err != nil {
			return nil, err
		}
		if statement, ok = r.store.queries.LoadOrStore(query, fresh); ok {
			fresh.Close()
		}
	}
	return statement.(*sql.Stmt).QueryContext(r.ctx, args...)
}

func (reader) failed(err error) error { return explain(err) }

// Snapshot runs every query on the same state of the database, until Close. It is for one goroutine.
type Snapshot struct {
	reader
	tx         *sql.Tx
	statements map[string]*sql.Stmt
}

// Snapshot begins a snapshot, whose state is that of its first query.
func (s *Store) Snapshot(ctx context.Context) (Snapshot, error) {
	tx, err := s.readers.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	return Snapshot{reader{s, ctx}, tx, map[string]*sql.Stmt{}}, explain(err)
}

// Close gives the snapshot's connection back.
func (s Snapshot) Close() {
	_ = s.tx.Rollback() // it has nothing to undo
}

func (s Snapshot) query(query string, args []any) (*sql.Rows, error) {
	if s.statements[query] == nil {
		statement, err := s.tx.PrepareContext(s.ctx, query)
		if err != nil {
			return nil, err
		}
		s.statements[query] = statement
	}
	return s.statements[query].QueryContext(s.ctx, args...)
}

// Each scans each row of a query into fields, and then calls visit. In a Tx or
// a Snapshot, visit may run any statement but this query.
func Each(db Querier, fields []any, visit func() error, query string, args ...any) error {
	rows, err := db.query(query, args)
	if err != nil {
		return db.failed(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return db.failed(rows.Err())
}

// All makes a T of each row of a query; fields says where the columns go. The list is never nil.
func All[T any](db Querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	var item, zero T
	items := []T{}
	err := Each(db, fields(&item), func() error {
		items, item = append(items, item), zero
		return nil
	}, query, args...)
	return items, err
}

// One is All for a query that gives at most one row.
func One[T any](db Querier, fields func(*T) []any, query string, args ...any) (item T, found bool, err error) {
	err = Each(db, fields(&item), func() error { found = true; return nil }, query, args...)
	return item, found, err
}

// Column is the fields of a row that has one column.
func Column[T any](value *T) []any { return []any{value} }

// List binds a list as one argument, which SQL reads with json_each(?).
func List[T ~string | ~int64](items []T) string {
	text, _ := json.Marshal(items) // strings and integers always marshal
	return string(text)
}

// Millis scans Unix milliseconds, and leaves the time zero for NULL.
func Millis(into *time.Time) sql.Scanner {
	return scanner(func(value any) error {
		var ms sql.Null[int64]
		err := ms.Scan(value)
		if ms.Valid {
			*into = time.UnixMilli(ms.V).UTC()
		}
		return err
	})
}

// JSON scans a column of JSON text.
func JSON(into any) sql.Scanner {
	return scanner(func(value any) error {
		text, ok := value.(string)
		if !ok {
			return fmt.Errorf("expected JSON text, not %T", value)
		}
		return json.Unmarshal([]byte(text), into)
	})
}

type scanner func(value any) error

func (s scanner) Scan(value any) error { return s(value) }
