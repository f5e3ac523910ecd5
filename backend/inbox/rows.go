package inbox

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"
)

// querier is the reader pool or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// collect runs a query and makes one T of each row; fields says where the
// columns go. The result is never nil.
func collect[T any](ctx context.Context, db querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	items := []T{}
	for rows.Next() {
		var item T
		if err := rows.Scan(fields(&item)...); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}

// jsonList binds a list as one argument, which SQL reads with json_each(?).
func jsonList[T string | int64](items []T) string {
	text, _ := json.Marshal(items) // strings and integers always marshal
	return string(text)
}

// column is the fields of a row that has one column.
func column[T any](value *T) []any { return []any{value} }

// fromMillis scans Unix milliseconds, and leaves the time zero for NULL.
type fromMillis struct{ into *time.Time }

func (f fromMillis) Scan(value any) error {
	var ms sql.Null[int64]
	err := ms.Scan(value)
	if ms.Valid {
		*f.into = time.UnixMilli(ms.V).UTC()
	}
	return err
}

// fromJSON scans a JSON text column.
type fromJSON struct{ into any }

func (f fromJSON) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		return fmt.Errorf("expected JSON text, not %T", value)
	}
	return json.Unmarshal([]byte(text), f.into)
}
