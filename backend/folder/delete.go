package folder

import (
	"context"
	"errors"
	"slices"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/store"
)

// DeleteReports deletes the reports with some keys, and overwrites them on disk.
func (f *Folder) DeleteReports(ctx context.Context, keys []int64) (erased Erasure, err error) {
	if erased.Reports, err = f.Inbox.Delete(ctx, keys); err != nil {
		return erased, err
	}
	erased.Pending, err = f.Store.Scrub(ctx)
	return erased, err
}

// DeleteSource deletes a source with all that it holds, and overwrites that on
// disk. The source itself goes last, so a deletion that is cut short can be repeated.
func (f *Folder) DeleteSource(ctx context.Context, name string) (erased Erasure, err error) {
	if _, err := f.Settings.Source(ctx, name); err != nil {
		return erased, err
	}
	if err := f.Journal.Clear(ctx, name); err != nil {
		return erased, err
	}
	keys, err := f.Inbox.Keys(ctx, search.Query{}.InSource(name))
	if err != nil {
		return erased, err
	}
	if erased.Reports, err = f.Inbox.Delete(ctx, keys); err != nil {
		return erased, err
	}
	var late int // reports that arrived meanwhile
	if err := f.Store.Write(ctx, func(tx *store.Tx) (err error) {
		late, err = inbox.DeleteSource(tx, name, slices.Max(append(keys, 0)))
		return errors.Join(err, journal.DeleteSource(tx, name), activity.DeleteSource(tx, name), f.Settings.DeleteSource(tx, name))
	}); err != nil {
		return erased, err
	}
	erased.Reports += late
	erased.Pending, err = f.Store.Scrub(ctx)
	return erased, err
}
