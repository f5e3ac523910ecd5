package journal

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/goccy/go-json"

	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// stamp brings the stamps in the stale spans up to date, and makes due each drop whose stamps change.
// After a panic the drops keep the stamps that they have, or it would be met again at every start.
func (c *Cutter) stamp(ctx context.Context, now time.Time) error {
	err := guard(func() error { return c.stampStale(ctx, now) })
	if !errors.Is(err, errPanic) {
		return err
	}
	return c.journal.db.Write(ctx, func(tx *store.Tx) error {
		return errors.Join(aside{cause: err}.store(tx, c.source.Name),
			tx.Exec("DELETE FROM stale_spans WHERE source = ?", c.source.Name),
			tx.Exec("UPDATE age_limits SET stale = 0 WHERE source = ?", c.source.Name))
	})
}

func (c *Cutter) stampStale(ctx context.Context, now time.Time) error {
	if err := c.findAgeLimits(ctx); err != nil {
		return err
	}
	spans, err := store.All(c.reader(ctx), func(s *span) []any { return []any{&s.since, &s.until} },
		"SELECT since, until FROM stale_spans WHERE source = ?", c.source.Name)
	if err != nil || len(spans) == 0 {
		return err
	}
	for _, stale := range merged(spans) {
		for stale.since <= stale.until {
			slice, found, err := c.firstSlice(ctx, stale)
			if err == nil && found {
				err = c.stampSlice(ctx, slice, now)
			}
			if err != nil {
				return err
			}
			stale.since = slice.until + 1
		}
	}
	return c.journal.db.Exec(ctx, "DELETE FROM stale_spans WHERE source = ?", c.source.Name)
}

// findAgeLimits searches each stale day again. If its limits have changed, all its drops are stale.
func (c *Cutter) findAgeLimits(ctx context.Context) error {
	days, err := store.All(c.reader(ctx), store.Column[watch.Instant], "SELECT day FROM age_limits WHERE source = ? AND stale", c.source.Name)
	for _, day := range days {
		var sample []dropRow
		for _, hour := range watch.SampleHours(day) {
			rows, err := dropRows(c.reader(ctx), "at >= ? AND at < ? AND lost_link ORDER BY at, id LIMIT ?",
				c.source.Name, hour, hour.Add(time.Hour), watch.SampleSize)
			if err != nil {
				return err
			}
			sample = append(sample, rows...)
		}
		limits := store.List(watch.FindAgeLimits(dropsOf(sample)))
		if err := c.journal.db.Write(ctx, func(tx *store.Tx) error {
			changed, err := tx.Changed("UPDATE age_limits SET limits = ?3 WHERE source = ?1 AND day = ?2 AND limits != ?3", c.source.Name, day, limits)
			if changed {
				err = insertSpan(tx, c.source.Name, span{day, day.Add(24 * time.Hour)})
			}
			return errors.Join(err, tx.Exec("UPDATE age_limits SET stale = 0 WHERE source = ? AND day = ?", c.source.Name, day))
		}); err != nil {
			return err
		}
	}
	return err
}

// firstSlice narrows a span to its first drops, as many as are stamped together. If it has none, it stays whole.
func (c *Cutter) firstSlice(ctx context.Context, stale span) (slice span, found bool, err error) {
	slice, found, err = store.One(c.reader(ctx), func(s *span) []any { return []any{&s.since, &s.until} }, `
		SELECT min(at), max(at) FROM (SELECT at FROM drops WHERE source = ? AND at BETWEEN ? AND ? ORDER BY at LIMIT ?)
		HAVING count(*) > 0`, c.source.Name, stale.since, stale.until, c.Limits.Slice)
	if !found {
		slice = stale
	}
	return slice, found, err
}

func (c *Cutter) stampSlice(ctx context.Context, slice span, now time.Time) error {
	since, until := slice.since.Add(-watch.CrowdReach), slice.until.Add(watch.CrowdReach)
	rows, err := dropRows(c.reader(ctx), "at BETWEEN ? AND ?", c.source.Name, since, until)
	if err != nil {
		return err
	}
	stays, err := stayRows(c.reader(ctx), "until >= ? AND since <= ?", c.source.Name, since, until)
	if err != nil {
		return err
	}
	stamper := watch.NewStamper(watch.Marks{Drops: dropsOf(rows), Stays: stays})
	known := &surroundings{db: c.reader(ctx), source: c.source.Name, joins: map[matchSince]watch.Instant{}, limits: map[watch.Instant]watch.AgeLimits{}}
	var changed []dropRow
	for _, row := range rows {
		if row.At < slice.since || row.At > slice.until {
			continue
		}
		firstJoin, limits, err := known.of(row.Drop)
		if err != nil {
			return err
		}
		if stamps := stamper.Stamps(row.Drop, firstJoin, limits); stamps != row.readStamps() {
			text, _ := json.Marshal(stamps) // it has only numbers and strings
			row.stamps = string(text)
			changed = append(changed, row)
		}
	}
	const rowsInChunk = 8 // an update costs a small part of what filing a player does
	for chunk := range slices.Chunk(changed, rowsInChunk*c.Limits.Chunk) {
		if err := c.journal.db.Write(ctx, func(tx *store.Tx) (err error) {
			for _, row := range chunk {
				err = errors.Join(err, tx.Exec("UPDATE drops SET stamps = ?, due_at = ? WHERE (source, at, id) = (?, ?, ?)",
					row.stamps, now.UnixMilli(), c.source.Name, row.At, row.ID))
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

// surroundings looks up, once each, the first joins and age limits that some drops need.
type surroundings struct {
	db     store.Querier
	source string
	joins  map[matchSince]watch.Instant
	limits map[watch.Instant]watch.AgeLimits
}

type matchSince struct {
	match string
	since watch.Instant
}

func (s *surroundings) of(drop watch.Drop) (watch.Instant, watch.AgeLimits, error) {
	key, day := matchSince{drop.Match, drop.JoinsSince()}, drop.Day()
	if _, known := s.joins[key]; !known {
		first, _, err := store.One(s.db, store.Column[sql.Null[watch.Instant]],
			"SELECT min(since) FROM stays INDEXED BY joins_by_match WHERE source = ? AND match = ? AND since >= ? AND joined", s.source, key.match, key.since)
		if err != nil {
			return 0, nil, err
		}
		if s.joins[key] = watch.Never; first.Valid {
			s.joins[key] = first.V
		}
	}
	if _, known := s.limits[day]; !known {
		text, _, err := store.One(s.db, store.Column[[]byte], "SELECT limits FROM age_limits WHERE source = ? AND day = ?", s.source, day)
		if err != nil {
			return 0, nil, err
		}
		var limits watch.AgeLimits
		_ = json.Unmarshal(text, &limits) // damaged limits count as none, until the day's next lost link mends them
		s.limits[day] = limits
	}
	return s.joins[key], s.limits[day], nil
}
