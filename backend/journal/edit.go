package journal

import (
	"errors"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// edit changes a source's pages in one transaction, and keeps the other tables in step with them.
type edit struct {
	tx     *store.Tx
	source string
	now    time.Time

	growth int // of the pages, in bytes
	stale  []span
	days   []watch.Instant // whose age limits may have changed
}

func (e *edit) revise(r *revision) error {
	lostPages := false
	for _, page := range r.unusable {
		size, found, err := store.One(e.tx, store.Column[int],
			"DELETE FROM pages WHERE source = ? AND player = ? AND minute = ? RETURNING length(body)", e.source, r.player, page.minute)
		if err := errors.Join(err, page.store(e.tx, e.source)); err != nil {
			return err
		}
		e.growth, lostPages = e.growth-size, lostPages || found
	}
	for _, page := range r.pages {
		if err := e.write(page); err != nil {
			return err
		}
	}
	gone := watch.Marks{Drops: without(r.before.Drops, r.after.Drops), Stays: without(r.before.Stays, r.after.Stays)}
	come := watch.Marks{Drops: without(r.after.Drops, r.before.Drops), Stays: without(r.after.Stays, r.before.Stays)}
	e.stale = append(e.stale, staleSpans(gone, come)...)
	for _, drop := range slices.Concat(gone.Drops, come.Drops) {
		if drop.LostLink {
			e.days = append(e.days, drop.DaysSampling()...)
		}
	}
	if err := errors.Join(e.addMarks(r.player, come), e.removeMarks(r.player, gone)); err != nil || !lostPages {
		return err
	}
	return e.removeUnlistedMarks(r.player)
}

func (e *edit) write(page written) error {
	e.growth += page.growth
	if page.key != 0 {
		return e.tx.Exec("UPDATE pages SET body = ? WHERE key = ?", page.body, page.key)
	}
	return e.tx.Exec("INSERT INTO pages (source, player, minute, stored_at, body) VALUES (?, ?, ?, ?, ?)",
		e.source, page.player, page.minute, e.now.UnixMilli(), page.body)
}

// without gives the items of one list that another lacks.
func without[T comparable](items, others []T) (rest []T) {
	has := make(map[T]bool, len(others))
	for _, other := range others {
		has[other] = true
	}
	for _, item := range items {
		if !has[item] {
			rest = append(rest, item)
		}
	}
	return rest
}

func (e *edit) addMarks(player string, marks watch.Marks) error {
	for _, stay := range marks.Stays {
		if err := insertStay(e.tx, e.source, player, stay); err != nil {
			return err
		}
	}
	for _, d := range marks.Drops {
		if err := e.tx.Exec(`
			INSERT INTO drops (source, at, id, player, match, node, lost_link, age_ms, gap_ms, digest, changed_at, due_at)
			VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?11) ON CONFLICT DO UPDATE
			SET node = ?6, lost_link = ?7, age_ms = ?8, gap_ms = ?9, digest = ?10, changed_at = ?11, due_at = ?11`,
			e.source, d.At, d.ID, player, d.Match, d.Node, d.LostLink, d.Age, d.Gap, d.Digest, e.now.UnixMilli()); err != nil {
			return err
		}
	}
	return nil
}

func insertStay(tx *store.Tx, source, player string, s watch.Stay) error {
	return tx.Exec("INSERT INTO stays VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
		source, s.Until, s.Since, player, s.Match, s.Joined, s.Node, s.Hostless)
}

// removeMarks leaves a drop that has since been revised in place.
func (e *edit) removeMarks(player string, marks watch.Marks) error {
	for _, s := range marks.Stays {
		if err := e.tx.Exec(`
			DELETE FROM stays WHERE (source, until, since, player, match, joined, node, hostless) = (?, ?, ?, ?, ?, ?, ?, ?)`,
			e.source, s.Until, s.Since, player, s.Match, s.Joined, s.Node, s.Hostless); err != nil {
			return err
		}
	}
	for _, d := range marks.Drops {
		if err := e.tx.Exec("DELETE FROM drops WHERE (source, at, id, digest, node, lost_link, age_ms, gap_ms) = (?, ?, ?, ?, ?, ?, ?, ?)",
			e.source, d.At, d.ID, d.Digest, d.Node, d.LostLink, d.Age, d.Gap); err != nil {
			return err
		}
	}
	return nil
}

// removeUnlistedMarks is for when a page has gone unread. It has to scan the whole source.
func (e *edit) removeUnlistedMarks(player string) error {
	pages, pagesErr := readablePages(e.tx, "player = ?2 ORDER BY minute", e.source, player)
	drops, dropsErr := dropRows(e.tx, "player = ?", e.source, player)
	stays, staysErr := stayRows(e.tx, "player = ?", e.source, player)
	if err := errors.Join(pagesErr, dropsErr, staysErr); err != nil {
		return err
	}
	listed := appendMarks(watch.Marks{}, pages, nil)
	return e.removeMarks(player, watch.Marks{Drops: without(dropsOf(drops), listed.Drops), Stays: without(stays, listed.Stays)})
}

func (e *edit) close() error {
	for _, s := range merged(e.stale) {
		if err := insertSpan(e.tx, e.source, s); err != nil {
			return err
		}
	}
	slices.Sort(e.days)
	for _, day := range slices.Compact(e.days) {
		if err := e.tx.Exec("INSERT INTO age_limits (source, day) VALUES (?, ?) ON CONFLICT DO UPDATE SET stale = 1", e.source, day); err != nil {
			return err
		}
	}
	return e.tx.Exec("INSERT INTO journals (source, bytes) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET bytes = bytes + ?2", e.source, e.growth)
}
