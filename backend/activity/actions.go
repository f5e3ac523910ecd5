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

const actionsOnPlayer = "actions WHERE source = ? AND player IN (SELECT value FROM json_each(?))"

// CountActions counts what was done to a player who has some names.
func (l *Log) CountActions(ctx context.Context, source string, names []string) (int, error) {
	count, _, err := store.One(l.db.Reader(ctx), store.Column[int], "SELECT count(*) FROM "+actionsOnPlayer, source, store.List(names))
	return count, err
}

// Erase deletes what CountActions counts.
func (l *Log) Erase(ctx context.Context, source string, names []string) error {
	return l.db.Exec(ctx, "DELETE FROM "+actionsOnPlayer, source, store.List(names))
}
