package inbox

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

var exportedID = regexp.MustCompile(`^[\w.-]{12,64}$`)

// Import stores the rows of one file. Importing the file again adds nothing, though
// like rows within it all count, and a corrected row replaces its report. What it must
// remember of the rows it keeps on disk, so memory does not grow with the file.
//
// Set its fields before the first Add, which should have the file's first HeadRows rows.
type Import struct {
	PastImport
	DatesOnly bool // its times are days, so a time and a player do not make a row's identity
	AsNew     bool // it is no version of an earlier file, however like one it is

	// VersionOf names the earlier file that this one was taken for a version of, if any.
	VersionOf string

	in      *Inbox
	run     int64
	lineage *string    // nil until the first rows have been seen
	keys    []keyRange // of the reports that it has added, in order
}

type keyRange struct{ first, last int64 }

// BeginImport starts on a file. With no source, each row goes to its own.
func (in *Inbox) BeginImport(source string) *Import {
	now := time.Now()
	return &Import{
		PastImport: PastImport{Source: source, Holds: "reports", At: now.UTC().Truncate(time.Millisecond)},
		in:         in, run: now.UnixNano(),
	}
}

// Add stores the next rows, all or none, and says how many of them were new.
func (imp *Import) Add(ctx context.Context, reports []reconnect.Report) (added int, err error) {
	if len(reports) == 0 {
		return 0, nil
	}
	rows := make([]importRow, len(reports))
	for i, report := range reports {
		if rows[i], err = imp.prepare(ctx, report); err != nil {
			return 0, err
		}
	}
	err = imp.write(ctx, func(e *edit) error {
		if imp.lineage == nil {
			if err := imp.findLineage(e, rows); err != nil {
				return err
			}
		}
		before, parts := imp.Added, len(imp.keys)
		for _, row := range rows {
			if err := imp.store(e, row, parts); err != nil {
				return err
			}
		}
		if added = imp.Added - before; added > 0 {
			keys := imp.keys[parts]
			if err := e.Exec("INSERT INTO import_parts VALUES (?, ?, ?, NULL)", imp.ID, keys.first, keys.last); err != nil {
				return err
			}
		}
		return noteIntakes(e.Tx, rows)
	})
	if err != nil {
		return 0, err
	}
	return added, nil
}

// write makes a change together with the import's entry in the history. If it fails, the counts stay as they were.
func (imp *Import) write(ctx context.Context, change func(*edit) error) error {
	var before *PastImport
	err := imp.in.write(ctx, func(e *edit) error {
		before = new(imp.PastImport)
		if err := imp.enter(e.Tx); err != nil {
			return err
		}
		if err := change(e); err != nil {
			return err
		}
		return imp.update(e.Tx)
	})
	if err != nil && before != nil {
		imp.PastImport = *before
	}
	return err
}

// store adds a row, or puts it in the place of the report that it repeats. The keys of this transaction go in one part.
func (imp *Import) store(e *edit, row importRow, part int) error {
	if row.timed {
		imp.Cover(row.At)
	}
	if row.contentID != "" { // the same report may have been filed over HTTP, or imported by release 1.0
		_, found, err := store.One(e.Tx, store.Column[int], "SELECT 1 FROM reports WHERE id = ?", row.contentID)
		if found || err != nil {
			imp.Duplicates++
			return err
		}
	}
	row.ID = row.idIn(*imp.lineage)
	for counted := false; ; {
		old, found, err := store.One(e.Tx, storedFields, selectStored+"id = ?", row.ID)
		switch {
		case err != nil:
			return err
		case !found:
			return imp.insert(e, row.record, part)
		case row.exported:
			imp.Duplicates++
			return nil
		case row.isOtherDropThan(old, *imp.lineage):
			row.narrow()
			row.ID = row.idIn(*imp.lineage)
		case !counted:
			counted = true
			if repeat, err := imp.number(e, &row, old); repeat || err != nil {
				imp.Duplicates++
				return err
			}
		default:
			return imp.replace(e, row.record, old)
		}
	}
}

func (imp *Import) insert(e *edit, r *record, part int) error {
	if _, err := e.insert(r); err != nil {
		return err
	}
	if imp.Added++; len(imp.keys) == part {
		imp.keys = append(imp.keys, keyRange{first: r.key})
	}
	imp.keys[part].last = r.key
	return nil
}

// number gives the nth row of one identity the same ID in every file. It reports
// whether the row is no drop of its own, but says again what one with its id has said.
func (imp *Import) number(e *edit, row *importRow, first stored) (repeat bool, err error) {
	n, _, err := store.One(e.Tx, store.Column[int],
		"INSERT INTO import_rows VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET seen = seen + 1 RETURNING seen", imp.run, row.ID)
	part, _ := slices.BinarySearchFunc(imp.keys, first.key, func(keys keyRange, key int64) int {
		return cmp.Compare(keys.last, key)
	})
	if part < len(imp.keys) && imp.keys[part].first <= first.key {
		n++ // the first was not counted, as it met no other
	}
	if err != nil || n == 1 {
		return false, err
	}
	if row.ID += "-" + strconv.Itoa(n); row.ownID == "" {
		return false, nil
	}
	return e.equals(row.record, first)
}

func (imp *Import) replace(e *edit, r *record, old stored) error {
	if same, err := e.equals(r, old); same || err != nil {
		imp.Duplicates++
		return err
	}
	imp.Replaced++
	if err := e.Exec(`
		INSERT INTO replaced_reports SELECT key, ?, player, timed, summary, message, events
		FROM reports LEFT JOIN timelines ON report = key WHERE key = ? ON CONFLICT DO NOTHING`, imp.ID, old.key); err != nil {
		return err
	}
	return e.replace(r, old)
}

// equals reports whether a stored report says what a record does. A timeline that has expired is no difference.
func (e *edit) equals(r *record, old stored) (bool, error) {
	_, same, err := store.One(e.Tx, store.Column[int], `
		SELECT 1 FROM reports LEFT JOIN timelines ON report = key
		WHERE key = ?1 AND message = ?2 AND timed = ?3 AND (events IS NULL OR events = ?4) AND (summary = ?5 OR
			NOT timed AND json_remove(summary, '$.at') = json_remove(?5, '$.at'))`, old.key, r.Message, r.timed, r.timeline, r.summary)
	return same, err
}

// replace is revise for a report of which anything but the source and the kind may have changed.
func (e *edit) replace(r *record, old stored) error {
	if r.size() > old.size {
		if err := e.checkRoom(r); err != nil {
			return err
		}
	}
	if err := errors.Join(
		e.Exec("UPDATE reports SET player = ?, timed = ?, crash = ?, message = ? WHERE key = ?",
			r.Player, r.timed, isCrash(r.Report), r.Message, old.key),
		e.unlistMessage(old.key, old.message), e.listMessage(old.key, r.Message), e.overwrite(r, old),
	); err != nil || old.kind != reconnect.Capture {
		return err
	}
	return e.linkAround(old.source, old.player, old.at)
}

// noteIntakes counts the rows of a file, which may be for several sources.
func noteIntakes(tx *store.Tx, rows []importRow) error {
	bySource := map[string]activity.Intake{}
	for _, r := range rows {
		sum := bySource[r.Source]
		bySource[r.Source] = activity.Intake{
			Way: activity.ByFile, Count: sum.Count + 1, LastAt: r.storedAt, Seen: sum.Seen | diagnose.SeenInReport(&r.Report),
		}
	}
	for source, intake := range bySource {
		if err := activity.NoteIntake(tx, source, intake); err != nil {
			return err
		}
	}
	return nil
}

// Close completes the import's entry in the history, even if ctx is cancelled, and
// readies the new reports for the next search. An import that changed nothing has no entry.
func (imp *Import) Close(ctx context.Context) error {
	err := imp.write(context.WithoutCancel(ctx), func(e *edit) error {
		if imp.Added+imp.Replaced == 0 {
			defer func() { imp.ID = 0 }()
			if err := e.Exec("DELETE FROM imports WHERE id = ?", imp.ID); err != nil {
				return err
			}
		}
		return e.Exec("DELETE FROM import_rows WHERE run = ?", imp.run)
	})
	_ = imp.in.sealSegments(ctx) // the rows are stored either way, and a sweep tries again
	return err
}
