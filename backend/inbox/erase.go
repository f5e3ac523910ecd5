package inbox

import (
	"context"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// everyPeriod steps through the periods of the index of players, without reading their reports.
const everyPeriod = `
	WITH RECURSIVE periods(period) AS (
		SELECT -1 << 62
		UNION ALL SELECT (SELECT at >> 22 FROM reports WHERE at >> 22 > period AND player != '' ORDER BY 1 LIMIT 1) FROM periods WHERE period NOT NULL)
	SELECT period FROM periods`

// Erase deletes every report of a player, in one source or in all if source is
// empty, and says how many there were. Their bytes are overwritten on disk.
func (in *Inbox) Erase(ctx context.Context, source, player string) (int, error) {
	if player == "" {
		return 0, reconnect.Errorf(reconnect.ErrInvalid, "name the player to erase")
	}
	if source != "" {
		if _, err := in.Source(ctx, source); err != nil {
			return 0, err
		}
	}
	var erased int
	for removed := sweepRows; removed == sweepRows; erased += removed {
		if err := in.transact(ctx, func(t *transaction) (err error) {
			// Filed reports go first, or each removed capture would relink them.
			removed, err = t.remove("at >> 22 IN ("+everyPeriod+") AND player = ?1 AND player != '' AND ?2 IN ('', source) ORDER BY kind DESC LIMIT ?3", player, source, sweepRows)
			return err
		}); err != nil {
			return erased, err
		}
	}
	if err := in.eraseFromJournals(ctx, source, player); err != nil {
		return erased, err
	}
	if err := in.transact(ctx, func(t *transaction) error {
		return t.exec("DELETE FROM actions WHERE player = ?1 AND ?2 IN ('', source)", player, source)
	}); err != nil {
		return erased, err
	}
	// The write-ahead log still holds the pages as they were.
	_, err := in.writer.db.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)")
	return erased, explain(in.path, err)
}
