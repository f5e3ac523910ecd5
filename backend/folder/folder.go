// Package folder opens everything that a data folder holds, and makes the
// changes that reach across its parts.
package folder

import (
	"context"
	"errors"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/store"
)

// Folder is an open data folder. It is safe for concurrent use, also by several processes.
type Folder struct {
	Store    *store.Store
	Settings *settings.Settings
	Inbox    *inbox.Inbox
	Journal  *journal.Journal
	Activity *activity.Log
}

// Open opens the data folder dir, creating and upgrading it as needed.
func Open(ctx context.Context, dir string) (*Folder, error) {
	db, err := store.Open(ctx, dir, journal.Migration)
	if err != nil {
		return nil, err
	}
	f := &Folder{Store: db, Settings: settings.New(db), Activity: activity.New(db)}
	if f.Inbox, err = inbox.New(db, f.Settings); err == nil {
		f.Journal, err = journal.New(db, f.Inbox)
	}
	if err == nil {
		err = f.Inbox.Rediagnose(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return f, nil
}

// Close finishes the writes under way and closes the database.
func (f *Folder) Close() error { return f.Store.Close() }
