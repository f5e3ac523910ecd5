package inbox

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

// ImportCounts says what became of the rows of a file, or of the events of a log.
type ImportCounts struct {
	Added      int `json:"added"`
	Replaced   int `json:"replaced,omitempty" doc:"Rows that corrected a stored report."`
	Duplicates int `json:"duplicates" doc:"Rows or events that were stored already."`
}

// PastImport is an import that changed something, and can be undone.
type PastImport struct {
	ID       int64     `json:"id"`
	Source   string    `json:"source,omitempty" doc:"Absent if each row named its own."`
	Name     string    `json:"name" doc:"Of the file."`
	Format   string    `json:"format"`
	Holds    string    `json:"holds" enum:"reports,events"`
	Author   string    `json:"author,omitempty" doc:"The key's name; absent for the command."`
	At       time.Time `json:"at"`
	Finished bool      `json:"finished" doc:"False while it runs, and if it was cut short."`
	ImportCounts
	Rejected int       `json:"rejected"`
	Since    time.Time `json:"since,omitzero" required:"false" doc:"The earliest time in it."`
	Until    time.Time `json:"until,omitzero" required:"false"`
}

// Cover widens the import's span of time.
func (p *PastImport) Cover(at time.Time) {
	if p.Since.IsZero() || at.Before(p.Since) {
		p.Since = at
	}
	if at.After(p.Until) {
		p.Until = at
	}
}

func (p *PastImport) enter(tx *store.Tx) (err error) {
	if p.ID == 0 {
		p.ID, _, err = store.One(tx, store.Column[int64],
			"INSERT INTO imports (source, name, format, holds, author, started_at) VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
			p.Source, p.Name, p.Format, p.Holds, p.Author, p.At.UnixMilli())
	}
	return err
}

func (p *PastImport) update(tx *store.Tx) error {
	millis := func(at time.Time) sql.Null[int64] { return sql.Null[int64]{V: at.UnixMilli(), Valid: !at.IsZero()} }
	return tx.Exec(`
		UPDATE imports SET name = ?, finished = ?, added = ?, replaced = ?, duplicates = ?, rejected = ?, since = ?, until = ?
		WHERE id = ?`, p.Name, p.Finished, p.Added, p.Replaced, p.Duplicates, p.Rejected, millis(p.Since), millis(p.Until), p.ID)
}

// NoteEvents records the events that the import is about to add to the journal, by eight bytes of a hash of each.
func (imp *Import) NoteEvents(ctx context.Context, sums []byte, duplicates int) error {
	return imp.write(ctx, func(e *edit) error {
		if imp.Added, imp.Duplicates = imp.Added+len(sums)/8, imp.Duplicates+duplicates; len(sums) == 0 {
			return nil
		}
		return e.Exec("INSERT INTO import_parts VALUES (?, NULL, NULL, ?)", imp.ID, sums)
	})
}

// ImportedEvents gives what NoteEvents was given.
func (in *Inbox) ImportedEvents(ctx context.Context, id int64) (sums []byte, err error) {
	var part []byte
	err = store.Each(in.db.Reader(ctx), []any{&part}, func() error {
		sums = append(sums, part...)
		return nil
	}, "SELECT events FROM import_parts WHERE import = ?", id)
	return sums, err
}

// Imports lists the latest thousand imports, newest first.
func (in *Inbox) Imports(ctx context.Context) ([]PastImport, error) {
	return in.imports(ctx, "ORDER BY id DESC LIMIT 1000")
}

func (in *Inbox) imports(ctx context.Context, clauses string, args ...any) ([]PastImport, error) {
	return store.All(in.db.Reader(ctx), func(p *PastImport) []any {
		return []any{
			&p.ID, &p.Source, &p.Name, &p.Format, &p.Holds, &p.Author, store.Millis(&p.At), &p.Finished,
			&p.Added, &p.Replaced, &p.Duplicates, &p.Rejected, store.Millis(&p.Since), store.Millis(&p.Until),
		}
	}, `SELECT id, source, name, format, holds, author, started_at, finished, added, replaced, duplicates, rejected, since, until
		FROM imports `+clauses, args...)
}

// Undoable finds an import, unless a later one may rest on what it added.
func (in *Inbox) Undoable(ctx context.Context, id int64) (PastImport, error) {
	found, err := in.imports(ctx, "WHERE id = ?", id)
	if len(found) == 0 {
		return PastImport{}, cmp.Or(err, reconnect.Errorf(reconnect.ErrNotFound, "there is no import %d: it may have been undone", id))
	}
	p := found[0]
	later, err := in.imports(ctx, `
		WHERE id > ?1 AND holds = ?2 AND duplicates + replaced > 0 AND (?3 IN ('', source) OR source = '')
		AND (replaced > 0 OR since IS NULL OR ?4 OR since <= ?6 AND until >= ?5) ORDER BY id DESC LIMIT 1`,
		id, p.Holds, p.Source, p.Since.IsZero(), p.Since.UnixMilli(), p.Until.UnixMilli())
	if len(later) > 0 {
		err = reconnect.Errorf(reconnect.ErrConflict,
			"import %d (%s) came later and overlaps this one: undo that first", later[0].ID, later[0].Name)
	}
	return p, err
}

// UndoImport removes the reports that an import added, puts back those that it replaced,
// and takes it from the history. If it is cut short, it can be repeated.
func (in *Inbox) UndoImport(ctx context.Context, id int64) error {
	for {
		restored, err := in.restoreSome(ctx, id)
		if err != nil {
			return err
		}
		if restored == 0 {
			break
		}
	}
	keys, err := store.All(in.db.Reader(ctx), store.Column[int64],
		"SELECT key FROM import_parts JOIN reports ON key BETWEEN first_key AND last_key WHERE import = ?", id)
	if err == nil {
		_, err = in.Delete(ctx, keys)
	}
	if err != nil {
		return err
	}
	return in.db.Exec(ctx, "DELETE FROM imports WHERE id = ?", id)
}

func (in *Inbox) restoreSome(ctx context.Context, id int64) (int, error) {
	type version struct {
		key    int64
		timed  bool
		report reconnect.Report
		events []byte
	}
	versions, err := store.All(in.db.Reader(ctx), func(v *version) []any {
		return []any{&v.key, &v.timed, store.JSON(&v.report), &v.report.Message, &v.events}
	}, "SELECT report, timed, summary, message, events FROM replaced_reports WHERE import = ? LIMIT ?", id, sweepRows)
	if err != nil {
		return 0, err
	}
	records := make([]*record, len(versions))
	for i, v := range versions {
		if v.report.Timeline, err = in.codec.Events(v.events); err == nil {
			records[i], err = newRecord(v.report, in.codec)
		}
		if err != nil {
			return 0, err
		}
		records[i].key, records[i].timed = v.key, v.timed
	}
	return len(records), in.write(ctx, func(e *edit) error {
		for _, r := range records {
			current, found, err := store.One(e.Tx, storedFields, selectStored+"key = ?", r.key)
			if found {
				err = errors.Join(e.replace(r, current), e.Exec("DELETE FROM replaced_reports WHERE report = ? AND import = ?", r.key, id))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
