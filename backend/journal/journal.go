// Package journal keeps every event on disk, and keeps the inbox's captures in
// line with them. An event takes four steps, each of which can be done again:
//
//  1. Append stores it in a batch. From then on it counts, whatever happens.
//  2. A Cutter files it in its player's page, and notes which drops changed.
//  3. The Cutter stamps those drops, and others near them, with what other players did.
//  4. The Cutter diagnoses each drop that changed, and stores its capture.
//
// What a step leaves for the next is in the database, and none of it in memory.
package journal

import (
	"context"
	"time"

	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/store"
)

// Journal is the events of a data folder. It is safe for concurrent use.
type Journal struct {
	db    *store.Store
	inbox *inbox.Inbox
	codec packed.Codec
}

// New makes the journal of a database.
func New(db *store.Store, in *inbox.Inbox) (*Journal, error) {
	codec, err := packed.NewCodec()
	return &Journal{db, in, codec}, err
}

// Batch is some events, packed with their players. Batches that are joined end to end make a batch.
type Batch []byte

// NewBatch packs events.
func NewBatch(events []reconnect.Event) (Batch, error) {
	return packed.List(events)
}

// Append returns once a batch is on disk. It refuses one for a source that is not there, or no longer.
func (j *Journal) Append(ctx context.Context, source string, batch Batch) error {
	body := j.codec.Compress(batch)
	return j.db.Write(ctx, func(tx *store.Tx) error {
		if _, err := settings.SourceIn(tx, source); err != nil {
			return err
		}
		return insertBatch(tx, source, body)
	})
}

func insertBatch(tx *store.Tx, source string, body []byte) error {
	return tx.Exec("INSERT INTO batches (source, arrived_at, events) VALUES (?, ?, ?)", source, time.Now().UnixMilli(), body)
}

// Sources lists the sources that have had events.
func (j *Journal) Sources(ctx context.Context) ([]string, error) {
	return store.All(j.db.Reader(ctx), store.Column[string],
		"SELECT source FROM journals UNION SELECT source FROM batches UNION SELECT source FROM set_aside")
}

// Unfiled lists the sources with batches that no Cutter has finished, whichever process appended them.
func (j *Journal) Unfiled(ctx context.Context) ([]string, error) {
	return store.All(j.db.Reader(ctx), store.Column[string], "SELECT DISTINCT source FROM batches")
}
