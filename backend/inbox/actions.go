package inbox

import (
	"context"
	"database/sql"
	"time"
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
func (in *Inbox) RecordAction(ctx context.Context, source string, action Action) error {
	return in.write(ctx, func(tx *sql.Tx) error {
		var id int64
		err := tx.QueryRow("INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id",
			source, action.At.UnixMilli(), action.Author, action.Player, action.Match, action.What).Scan(&id)
		if err != nil {
			return err
		}
		_, err = tx.Exec("DELETE FROM actions WHERE id <= ?", id-actionsKept)
		return err
	})
}

// Actions lists a source's latest actions, newest first.
func (in *Inbox) Actions(ctx context.Context, source string, limit int) ([]Action, error) {
	return collect(ctx, in.readers,
		func(a *Action) []any { return []any{fromMillis{&a.At}, &a.Author, &a.Player, &a.Match, &a.What} },
		`SELECT at, author, player, "match", what FROM actions WHERE source = ? ORDER BY id DESC LIMIT ?`, source, limit)
}
