package inbox

import (
	"context"
	"database/sql"
)

// transaction is a batch's open transaction. It compiles each statement once
// for the whole batch, and lets no caller's context interrupt one.
type transaction struct {
	tx         *sql.Tx
	statements map[string]*sql.Stmt
	balances   map[account]*balance
	builds     map[[2]string]bool // the sources and names that it has noted
}

func newTransaction(tx *sql.Tx) *transaction {
	return &transaction{tx: tx, statements: map[string]*sql.Stmt{}, balances: map[account]*balance{}, builds: map[[2]string]bool{}}
}

func (t *transaction) commit() error {
	if err := t.settle(); err != nil {
		return err
	}
	return t.tx.Commit()
}

// savepoint marks a place to go back to. It makes SQLite copy each page that is changed after it.
func (t *transaction) savepoint() error {
	if err := t.settle(); err != nil {
		return err
	}
	return t.exec("SAVEPOINT job")
}

func (t *transaction) goBack() error {
	clear(t.balances)
	clear(t.builds)
	return t.exec("ROLLBACK TO job")
}

func (t *transaction) prepared(query string) (*sql.Stmt, error) {
	if statement, ok := t.statements[query]; ok {
		return statement, nil
	}
	statement, err := t.tx.Prepare(query)
	if err == nil {
		t.statements[query] = statement
	}
	return statement, err
}

func (t *transaction) run(query string, args ...any) (sql.Result, error) {
	statement, err := t.prepared(query)
	if err != nil {
		return nil, err
	}
	return statement.Exec(args...)
}

func (t *transaction) exec(query string, args ...any) error {
	_, err := t.run(query, args...)
	return err
}

// QueryContext makes a transaction a querier.
func (t *transaction) QueryContext(_ context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := t.prepared(query)
	if err != nil {
		return nil, err
	}
	return statement.Query(args...)
}

// read is collect inside a transaction.
func read[T any](t *transaction, fields func(*T) []any, query string, args ...any) ([]T, error) {
	return collect(context.Background(), t, fields, query, args...)
}
