package store

import (
	"context"
	"database/sql"
	"errors"

	"modernc.org/sqlite"
)

// Tx is an open write transaction. It compiles each statement once and keeps it, so
// values belong in arguments and not in the text. Statements take no context, because
// cancelling one would also roll back the changes of the other callers in its batch.
type Tx struct {
	conn       preparer
	statements map[string]*sql.Stmt

	// SQLite may roll back by itself when a statement fails. Any later
	// statement would then commit alone, so the change runs no more of them.
	failure error
}

type preparer interface {
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
}

func newTx(conn preparer) *Tx {
	return &Tx{conn: conn, statements: map[string]*sql.Stmt{}}
}

// Exec runs a statement.
func (t *Tx) Exec(query string, args ...any) error {
	_, err := t.Run(query, args...)
	return err
}

// Changed runs a statement, and reports whether it inserted, updated or deleted a row.
func (t *Tx) Changed(query string, args ...any) (bool, error) {
	result, err := t.Run(query, args...)
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

// Run runs a statement and returns its result.
func (t *Tx) Run(query string, args ...any) (sql.Result, error) {
	statement, err := t.prepare(query)
	if err != nil {
		return nil, t.failed(err)
	}
	result, err := statement.Exec(args...)
	return result, t.failed(err)
}

// control runs one of the writer's own statements, which come between changes.
func (t *Tx) control(statement string) error {
	t.failure = nil
	return t.Exec(statement)
}

func (t *Tx) prepare(query string) (*sql.Stmt, error) {
	if statement, ok := t.statements[query]; ok || t.failure != nil {
		return statement, t.failure
	}
	statement, err := t.conn.PrepareContext(context.Background(), query)
	if err == nil {
		t.statements[query] = statement
	}
	return statement, err
}

func (t *Tx) query(query string, args []any) (*sql.Rows, error) {
	statement, err := t.prepare(query)
	if err != nil {
		return nil, err
	}
	return statement.Query(args...)
}

func (t *Tx) failed(err error) error {
	if _, inSQLite := errors.AsType[*sqlite.Error](err); inSQLite {
		t.failure = err
	}
	return err
}
