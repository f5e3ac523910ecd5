package inbox

import (
	"context"
	"errors"
	"slices"

	"github.com/rejoin-console/rejoin/backend/store"
)

// Delete removes the reports with some keys and counts them. It takes a few in
// each transaction, so that arrivals never wait long.
func (in *Inbox) Delete(ctx context.Context, keys []int64) (total int, err error) {
	for some := range slices.Chunk(keys, sweepRows) {
		var removed int
		if err := in.write(ctx, func(e *edit) (err error) {
			removed, err = e.remove("key IN (SELECT value FROM json_each(?))", store.List(some))
			return err
		}); err != nil {
			return total, err
		}
		total += removed
	}
	return total, nil
}

// DeleteSource removes a source's issues, its builds and those of its reports that arrived after a key.
// It counts the reports. The earlier ones must have been deleted already.
func DeleteSource(tx *store.Tx, source string, after int64) (removed int, err error) {
	if err := applyEdit(tx, func(e *edit) (err error) {
		removed, err = e.remove("key > ? AND source = ?", after, source)
		return err
	}); err != nil {
		return 0, err
	}
	return removed, errors.Join(
		tx.Exec("DELETE FROM issues WHERE source = ?", source),
		tx.Exec("DELETE FROM imports WHERE source = ?", source),
		tx.Exec("DELETE FROM usage WHERE source = ?", source),
		tx.Exec("DELETE FROM builds WHERE source = ?", source),
		// The freed keys of builds are used again, and a new build must not pass for a known one.
		tx.Exec(`UPDATE issues SET known_builds = last FROM (SELECT coalesce(max(key), 0) AS last FROM builds)
			WHERE known_builds > last`),
	)
}
