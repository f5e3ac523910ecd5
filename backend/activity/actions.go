package activity

import (
	"cmp"
	"context"
	"errors"
	"math"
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

	FaultID string `json:"fault_id,omitempty" doc:"Set if it injected a fault."`
	Fault   string `json:"fault,omitempty"`
	Recipe  string `json:"recipe,omitempty" doc:"The recipe that the fault was part of."`
	// Lasts has RecordAction count the fault among the RunningFaults.
	Lasts bool `json:"-"`

	key int64
}

// RecordAction adds to the history, which keeps the latest ten thousand actions.
// For a fault, it takes the players whom it reached.
func (l *Log) RecordAction(ctx context.Context, source string, action Action, reached ...string) error {
	return l.db.Write(ctx, func(tx *store.Tx) error {
		key, _, err := store.One(tx, store.Column[int64],
			"INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id", source, action.At.UnixMilli(),
			action.Author, action.Player, action.Match, action.What, action.FaultID, action.Fault, action.Recipe)
		if err != nil {
			return err
		}
		return errors.Join(
			tx.Exec("INSERT INTO fault_players (action, player, running) SELECT DISTINCT ?, value, ? FROM json_each(?)",
				key, action.Lasts, store.List(append([]string{}, reached...))),
			tx.Exec("DELETE FROM fault_drops WHERE fault_id IN (SELECT fault_id FROM actions WHERE id <= ?)", key-actionsKept),
			tx.Exec("DELETE FROM actions WHERE id <= ?", key-actionsKept),
		)
	})
}

// ActionQuery selects some of a source's actions. An empty field selects all.
type ActionQuery struct {
	Player  string // the action was aimed at them, or its fault reached them
	Match   string
	FaultID string
	Before  int64 // the Next of an earlier page
	Limit   int
}

// ActionPage is one part of a list of actions.
type ActionPage struct {
	Items []Action
	Total int   // of the whole list
	Next  int64 // zero after the last part
}

// Actions lists a source's actions, newest first.
func (l *Log) Actions(ctx context.Context, source string, q ActionQuery) (page ActionPage, err error) {
	const selected = ` FROM actions WHERE source = ?1 AND ?3 IN ('', "match") AND ?4 IN ('', fault_id)
		AND (?2 IN ('', player) OR id IN (SELECT action FROM fault_players WHERE player = ?2))`
	db := l.db.Reader(ctx)
	page.Total, _, err = store.One(db, store.Column[int], "SELECT count(*)"+selected, source, q.Player, q.Match, q.FaultID)
	if err != nil {
		return page, err
	}
	page.Items, err = store.All(db, actionFields,
		`SELECT id, at, author, player, "match", what, fault_id, fault, recipe`+selected+
			" AND id < ?5 ORDER BY id DESC LIMIT ?6",
		source, q.Player, q.Match, q.FaultID, cmp.Or(q.Before, math.MaxInt64), q.Limit+1)
	if len(page.Items) > q.Limit {
		page.Items, page.Next = page.Items[:q.Limit], page.Items[q.Limit-1].key
	}
	return page, err
}

func actionFields(a *Action) []any {
	return []any{&a.key, store.Millis(&a.At), &a.Author, &a.Player, &a.Match, &a.What, &a.FaultID, &a.Fault, &a.Recipe}
}

const actionsOnPlayer = "actions WHERE source = ? AND player IN (SELECT value FROM json_each(?))"

// CountActions counts what was done to a player who has some names.
func (l *Log) CountActions(ctx context.Context, source string, names []string) (int, error) {
	count, _, err := store.One(l.db.Reader(ctx), store.Column[int], "SELECT count(*) FROM "+actionsOnPlayer, source, store.List(names))
	return count, err
}

// Erase deletes what CountActions counts, and the player's part in the faults that were aimed at others.
func (l *Log) Erase(ctx context.Context, source string, names []string) error {
	const named = "player IN (SELECT value FROM json_each(?2))"
	list := store.List(names)
	return l.db.Write(ctx, func(tx *store.Tx) error {
		return errors.Join(
			tx.Exec("DELETE FROM "+actionsOnPlayer, source, list),
			tx.Exec("DELETE FROM fault_drops WHERE source = ?1 AND "+named, source, list),
			tx.Exec("DELETE FROM fault_players WHERE action IN (SELECT id FROM actions WHERE source = ?1) AND "+named, source, list),
		)
	})
}
