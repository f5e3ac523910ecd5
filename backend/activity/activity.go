// Package activity records what has happened on each source besides its drops:
// the alerts raised, what people did to the game, and how data came in.
package activity

import (
	"errors"

	"github.com/rejoin-console/rejoin/backend/store"
)

// Log reads and adds to that record. It is safe for concurrent use.
type Log struct{ db *store.Store }

// New gives the log in a database.
func New(db *store.Store) *Log { return &Log{db} }

// DeleteSource removes a source's actions and intakes. Its alerts go with the source itself.
func DeleteSource(tx *store.Tx, source string) error {
	return errors.Join(
		tx.Exec("DELETE FROM actions WHERE source = ?", source),
		tx.Exec("DELETE FROM fault_drops WHERE source = ?", source),
		tx.Exec("DELETE FROM intakes WHERE source = ?", source),
	)
}
