package journal

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// verdict is what becomes of a drop that is due.
type verdict struct {
	dropRow
	report *reconnect.Report // to store now
	dueAt  time.Time         // or else when to look again
	damage error             // or else why it cannot be diagnosed

	faultIDs []string // that its events carry
}

// capture stores the captures of the drops that are due. A drop's first capture
// waits for its outcome, until its next step is overdue.
func (c *Cutter) capture(ctx context.Context, now time.Time) error {
	const chunksAtOnce = 16
	for {
		due, err := dropRows(c.reader(ctx), "due_at <= ? ORDER BY due_at LIMIT ?", c.source.Name, now.UnixMilli(), chunksAtOnce*c.Limits.Chunk)
		if err != nil || len(due) == 0 {
			return err
		}
		if err := inChunks(ctx, due, c.Limits.Chunk, func(ctx context.Context, chunk []dropRow) error {
			verdicts, err := c.judgeAll(ctx, chunk, now)
			if err != nil {
				return err
			}
			return c.storeVerdicts(ctx, verdicts)
		}); err != nil {
			return err
		}
	}
}

// storeVerdicts sets aside any capture that the inbox refuses, which would otherwise hold up all later ones.
func (c *Cutter) storeVerdicts(ctx context.Context, verdicts []verdict) error {
	err := guard(func() error { return c.storeTogether(ctx, verdicts) })
	if !errors.Is(err, errPanic) && !errors.Is(err, reconnect.ErrInvalid) && !errors.Is(err, reconnect.ErrConflict) {
		return err
	}
	if len(verdicts) == 1 {
		return c.storeTogether(ctx, []verdict{{dropRow: verdicts[0].dropRow, damage: err}})
	}
	for one := range slices.Chunk(verdicts, 1) {
		if err := c.storeVerdicts(ctx, one); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cutter) storeTogether(ctx context.Context, verdicts []verdict) error {
	var reports []reconnect.Report
	for _, v := range verdicts {
		if v.report != nil {
			reports = append(reports, *v.report)
		}
	}
	slices.SortFunc(reports, func(a, b reconnect.Report) int { return a.At.Compare(b.At) })
	captures, err := c.journal.inbox.Prepare(ctx, reports, nil)
	if err != nil {
		return err
	}
	return c.journal.db.Write(ctx, func(tx *store.Tx) error {
		deleted := map[string]bool{}
		for _, v := range verdicts {
			if deleted[v.ID], err = v.deleted(tx); err == nil {
				err = v.store(tx, c.source.Name)
			}
			if err != nil {
				return err
			}
		}
		return captures.Without(deleted).Store(tx)
	})
}

// deleted reports whether an admin or retention has taken the drop's capture, which a revision must not bring back.
func (d dropRow) deleted(db store.Querier) (bool, error) {
	if !d.stored {
		return false, nil
	}
	has, err := inbox.Has(db, d.ID)
	return !has, err
}

func (v verdict) store(tx *store.Tx, source string) error {
	var dueAt, link any
	switch {
	case v.report != nil:
		text, _ := json.Marshal(linkTo(v.report)) // it has only strings and a time that was stored
		link = string(text)
	case !v.dueAt.IsZero():
		dueAt = v.dueAt.UnixMilli()
	case v.damage != nil:
		if err := (aside{player: v.Player, cause: v.damage}).store(tx, source); err != nil {
			return err
		}
	}
	drop := activity.FaultDrop{ReportID: v.ID, Player: v.Player, Stored: v.report != nil}
	if err := activity.NoteFaultDrop(tx, source, drop, v.faultIDs); err != nil {
		return err
	}
	return tx.Exec("UPDATE drops SET due_at = ?, link = coalesce(?, link) WHERE (source, at, id) = (?, ?, ?)", dueAt, link, source, v.At, v.ID)
}

func (c *Cutter) judgeAll(ctx context.Context, due []dropRow, now time.Time) ([]verdict, error) {
	// So that the drops of one page share its reading.
	slices.SortFunc(due, func(a, b dropRow) int { return cmp.Or(strings.Compare(a.Player, b.Player), cmp.Compare(a.At, b.At)) })
	finder := &finder{Cutter: c, db: c.reader(ctx)}
	verdicts := make([]verdict, len(due))
	for i, drop := range due {
		verdicts[i].dropRow = drop
		err := guard(func() error { return finder.judge(&verdicts[i], now) })
		if errors.Is(err, errPanic) || errors.Is(err, errDamaged) {
			verdicts[i].damage = err
		} else if err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

// finder reads the pages that drops are in, and keeps the last one.
type finder struct {
	*Cutter
	db      store.Querier
	page    *page
	reading *watch.Reading
}

func (f *finder) judge(v *verdict, now time.Time) error {
	draft, err := f.draft(v.Drop)
	if draft == nil { // no page that can be read has it
		return cmp.Or(err, errDamaged)
	}
	capture := draft.Capture(v.readStamps())
	v.faultIDs = activity.FaultIDs(capture.Timeline)
	if !capture.Due.IsZero() && !v.stored {
		last, _, err := store.One(f.db, store.Column[watch.Minute], "SELECT max(minute) FROM pages WHERE source = ? AND player = ?", f.source.Name, v.Player)
		if err != nil {
			return err
		}
		// The player's later events show how much of the wait has passed by the sender's clock.
		wait := min(capture.Due.Sub(f.page.Newest()), capture.Due.Sub(last.Start()))
		dueAt := v.changedAt.Add(wait).Truncate(time.Millisecond)
		if dueAt.After(now) {
			v.dueAt = dueAt
			return nil
		}
	}
	v.report = &capture.Report
	return nil
}

// draft finds a page that has a drop as it now stands. That is its first or one soon after.
func (f *finder) draft(drop watch.Drop) (*watch.Draft, error) {
	has := func(p *page) bool {
		return p != nil && (slices.Contains(p.Open.Drops, drop) || slices.Contains(p.Settled.Drops, drop))
	}
	for from := watch.MinuteOf(drop.At.Time()); !has(f.page); {
		rows, err := pageRows(f.db, "player = ?2 AND minute >= ?3 ORDER BY minute LIMIT 1", f.source.Name, drop.Player, from)
		if len(rows) == 0 {
			return nil, err
		}
		if p, damage := rows[0].decode(); damage == nil && has(p) {
			f.reading, f.page = f.source.Read(p.Page), p
		}
		from = rows[0].minute + 1
	}
	return f.reading.Draft(drop.ID), nil
}
