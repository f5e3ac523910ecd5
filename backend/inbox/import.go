package inbox

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

var exportedID = regexp.MustCompile(`^[\w.-]{12,64}$`)

// Import stores the rows of one file. Importing the file again adds nothing,
// though like rows within it all count. What it must remember of the rows it
// keeps on disk, so memory does not grow with the file.
type Import struct {
	in     *Inbox
	source string
	run    int64

	rows    int         // stored or skipped so far
	skipped map[int]int // how many bad rows come before each row of the next Add
	lineage string      // tells the file from the earlier ones that it has differed from
}

// BeginImport starts on a file. With no source, each row goes to its own.
func (in *Inbox) BeginImport(source string) *Import {
	return &Import{in: in, source: source, run: time.Now().UnixNano(), skipped: map[int]int{}}
}

// Skip keeps the place of a bad row, which follows this many rows of the next Add.
func (imp *Import) Skip(after int) { imp.skipped[after]++ }

// Add stores the next rows, all or none, and says how many of them were new.
func (imp *Import) Add(ctx context.Context, rows []reconnect.Report) (int, error) {
	records := make([]*record, len(rows))
	for i, row := range rows {
		var err error
		if records[i], err = imp.prepare(ctx, row); err != nil {
			return 0, err
		}
	}
	var added int
	err := imp.in.write(ctx, func(e *edit) error {
		for i, r := range records {
			imp.rows += imp.skipped[i] + 1
			if err := imp.tellApart(e, r, rows[i]); err != nil {
				return err
			}
			isNew, err := e.insert(r)
			if err != nil {
				return err
			}
			if isNew {
				added++
			}
		}
		imp.rows += imp.skipped[len(records)]
		clear(imp.skipped)
		return noteIntakes(e.Tx, records)
	})
	if err != nil {
		return 0, err
	}
	return added, nil
}

// noteIntakes counts the rows of a file, which may be for several sources.
func noteIntakes(tx *store.Tx, records []*record) error {
	bySource := map[string]activity.Intake{}
	for _, r := range records {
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

// Close forgets the rows that the import has met, even if ctx is cancelled, and
// readies the new ones for the next search.
func (imp *Import) Close(ctx context.Context) error {
	err := imp.in.db.Exec(context.WithoutCancel(ctx), "DELETE FROM import_rows WHERE run = ?", imp.run)
	_ = imp.in.sealSegments(ctx) // the rows are stored either way, and a sweep tries again
	return err
}

// isExported tells a stored report from a row whose "id" is another tool's.
func isExported(row reconnect.Report) bool {
	return row.Findings != nil && row.Kind != "" && exportedID.MatchString(row.ID)
}

func (imp *Import) prepare(ctx context.Context, row reconnect.Report) (*record, error) {
	exported, source := isExported(row), cmp.Or(imp.source, row.Source)
	if !exported {
		row.Findings = nil
	}
	keepsID := exported && source == row.Source
	row.Source = source
	// An export keeps its findings: the timeline that proved them may have expired.
	r, err := imp.in.prepare(ctx, row, exported)
	if err == nil && !keepsID {
		err = r.identify(row, "")
	}
	return r, err
}

// tellApart gives like rows different IDs, where they are different drops.
func (imp *Import) tellApart(e *edit, r *record, row reconnect.Report) error {
	switch {
	case row.ClientID != "" || isExported(row):
		return nil
	case r.timed || row.Attributes["id"] != nil:
		return imp.numberCopy(e, r)
	default:
		return imp.identifyByPlace(e, r)
	}
}

// identifyByPlace is for a row with no time and no ID, which another drop in
// another file could equal. It repeats a stored row only while the two files
// agree, so its ID starts with its place: where a different row has that place
// already, this is a different file, and the rest of its places are its own.
func (imp *Import) identifyByPlace(e *edit, r *record) error {
	for content := r.ID[:8]; ; imp.lineage = r.ID {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %d", r.Source, imp.lineage, imp.rows))
		place := hex.EncodeToString(sum[:8])
		r.ID = place + content
		others, err := store.All(e.Tx, store.Column[string], "SELECT id FROM reports WHERE id > ?1 AND id < ?1 || 'g' AND id != ?2", place, r.ID)
		if len(others) == 0 {
			return err
		}
	}
}

// numberCopy gives the nth copy of a row the same ID in every file.
func (imp *Import) numberCopy(e *edit, r *record) error {
	seen, err := store.All(e.Tx, store.Column[int],
		"INSERT INTO import_rows VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET seen = seen + 1 RETURNING seen", imp.run, r.ID)
	if err == nil && seen[0] > 1 {
		r.ID += "-" + strconv.Itoa(seen[0])
	}
	return err
}
