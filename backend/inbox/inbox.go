// Package inbox keeps reports and the issues that they fold into, and answers searches of both.
package inbox

import (
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/store"
)

// Inbox is the reports and issues of every source. It is safe for concurrent use.
type Inbox struct {
	db       *store.Store
	settings *settings.Settings
	codec    packed.Codec
	index    sharedIndex
	filings  filingQueue
}

// New gives the inbox in a database.
func New(db *store.Store, sources *settings.Settings) (*Inbox, error) {
	codec, err := packed.NewCodec()
	return &Inbox{db: db, settings: sources, codec: codec, index: sharedIndex{scans: semaphore.NewWeighted(maxScans)}}, err
}

// write is store.Write for a change to reports.
func (in *Inbox) write(ctx context.Context, change func(*edit) error) error {
	return in.db.Write(ctx, func(tx *store.Tx) error { return applyEdit(tx, change) })
}
