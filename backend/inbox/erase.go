package inbox

import (
	"context"
	"strconv"
)

// everyPeriod steps through the periods of the index of players, without reading their reports.
const everyPeriod = `
	WITH RECURSIVE periods(period) AS (
		SELECT -1 << 62
		UNION ALL SELECT (SELECT at >> 22 FROM reports WHERE at >> 22 > period AND player != '' ORDER BY 1 LIMIT 1) FROM periods WHERE period NOT NULL)
	SELECT period FROM periods`

// Erase deletes every report of a player, in one source or in all if source is empty, and counts them.
func (in *Inbox) Erase(ctx context.Context, source, player string) (int, error) {
	return in.removeAll(ctx, "at >> 22 IN ("+everyPeriod+") AND player = ?1 AND player != '' AND ?2 IN ('', source) "+
		"ORDER BY kind DESC", // filed reports go first, or each removed capture would relink them
		player, source)
}

// removeAll deletes the reports that meet an SQL condition, a few in each
// transaction so that arrivals never wait long, and counts them.
func (in *Inbox) removeAll(ctx context.Context, condition string, args ...any) (total int, err error) {
	for removed := sweepRows; removed == sweepRows; total += removed {
		if err := in.write(ctx, func(e *edit) (err error) {
			removed, err = e.remove(condition+" LIMIT "+strconv.Itoa(sweepRows), args...)
			return err
		}); err != nil {
			return total, err
		}
	}
	return total, nil
}
