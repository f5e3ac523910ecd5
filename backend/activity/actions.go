package activity

import (
	"context"
	"time"

	"github.com/rejoin-console/rejoin/backend/store"
)

const actionsKept = 10_000

// Action is something a person did to a running game, such as dropping a player.
type Action struct {
	At     time.Time `json:"at"`
	Author string    `json:"author"`
	Player string    `json:"player,omitempty"`
	Match  string    `json:"match,omitempty"`
	What   string    `json:"what"`
}

// RecordAction adds to the history, which keeps the latest ten thousand actions.
func (l *Log) RecordAction(ctx context.Context, source string, action Action) error {
	return l.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Exec("INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?, ?)",
			source, action.At.UnixMilli(), action.Author, action.Player, action.Match, action.What); err != nil {
			return err
		}
		return tx.Exec("DELETE FROM actions WHERE id <= last_insert_rowid() - ?", actionsKept)
	})
}

// Actions lists a source's latest actions, newest first.
func (l *Log) Actions(ctx context.Context, source string, limit int) ([]Action, error) {
	return store.All(l.db.Reader(ctx),
		func(a *Action) []any { return []any{store.Millis(&a.At), &a.Author, &a.Player, &a.Match, &a.What} },
		`SELECT at, author, player, "match", what FROM actions WHERE source = ? ORDER BY id DESC LIMIT ?`, source, limit)
}

// Erase deletes what was done to a player, in one source or in all if source is empty.
func (l *Log) Erase(ctx context.Context, source, player string) error {
	return l.db.Exec(ctx, "DELETE FROM actions WHERE player = ?1 AND ?2 IN ('', source)", player, source)
}
