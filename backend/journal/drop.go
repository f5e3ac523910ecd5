package journal

import (
	"time"

	"github.com/goccy/go-json"

	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// dropRow is a drop with what the journal keeps beside it.
type dropRow struct {
	watch.Drop
	stamps    string // JSON
	changedAt time.Time
	stored    bool // some revision of its capture is in the inbox
}

func dropRows(db store.Querier, condition string, args ...any) ([]dropRow, error) {
	return store.All(db, func(d *dropRow) []any {
		return []any{
			(*int64)(&d.At), &d.ID, &d.Player, &d.Match, &d.Node, &d.LostLink, (*int64)(&d.Age), (*int64)(&d.Gap),
			&d.Digest, &d.stamps, store.Millis(&d.changedAt), &d.stored,
		}
	}, `SELECT at, id, player, match, node, lost_link, age_ms, gap_ms, digest, stamps, changed_at, link IS NOT NULL
		FROM drops WHERE source = ? AND `+condition, args...)
}

func stayRows(db store.Querier, condition string, args ...any) ([]watch.Stay, error) {
	return store.All(db, func(s *watch.Stay) []any {
		return []any{&s.Match, &s.Node, (*int64)(&s.Since), (*int64)(&s.Until), &s.Joined, &s.Hostless}
	}, "SELECT match, node, since, until, joined, hostless FROM stays WHERE source = ? AND "+condition, args...)
}

func dropsOf(rows []dropRow) []watch.Drop {
	drops := make([]watch.Drop, len(rows))
	for i, row := range rows {
		drops[i] = row.Drop
	}
	return drops
}

// readStamps takes damaged stamps for none. The next change near the drop mends them.
func (d dropRow) readStamps() (stamps watch.Stamps) {
	_ = json.Unmarshal([]byte(d.stamps), &stamps)
	return stamps
}
