// Package settings keeps what a team has set up: sources, keys, policies, taps,
// the Lab's cases and the webhook.
package settings

import (
	"sync"

	"github.com/rejoin-console/rejoin/backend/store"
)

// Settings reads and changes them. It is safe for concurrent use.
type Settings struct {
	db      *store.Store
	sources sync.Map // name to SourceSettings, which every arriving report needs

	webhookUsers sync.Map // context to its CancelFunc, for UntilWebhookChanges
}

// New gives the settings in a database.
func New(db *store.Store) *Settings { return &Settings{db: db} }

// changeOr runs a statement, and returns unchanged if it touched no row.
func changeOr(tx *store.Tx, unchanged error, query string, args ...any) error {
	changed, err := tx.Changed(query, args...)
	if err == nil && !changed {
		return unchanged
	}
	return err
}
