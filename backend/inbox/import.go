package inbox

import (
	"cmp"
	"context"
	"regexp"
	"strconv"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

var exportedID = regexp.MustCompile(`^[\w.-]{12,64}$`)

// Import stores the rows of one file. Importing the file again adds nothing,
// though like rows within it all count: the nth copy of a row always gets the
// same ID. Copies are counted on disk, so memory does not grow with the file.
type Import struct {
	in     *Inbox
	source string
	run    int64
}

// BeginImport starts on a file. With no source, each row goes to its own.
func (in *Inbox) BeginImport(source string) *Import {
	return &Import{in: in, source: source, run: time.Now().UnixNano()}
}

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
	err := imp.in.transact(ctx, func(t *transaction) error {
		for i, r := range records {
			if rows[i].ClientID == "" && !isExported(rows[i]) {
				if err := imp.numberCopy(t, r); err != nil {
					return err
				}
			}
			isNew, err := t.insert(r)
			if err != nil {
				return err
			}
			if isNew {
				added++
			}
		}
		return t.noteImport(records)
	})
	if err != nil {
		return 0, err
	}
	return added, nil
}

// Close forgets the rows that the import has met, even if ctx is cancelled.
func (imp *Import) Close(ctx context.Context) error {
	return imp.in.transact(context.WithoutCancel(ctx), func(t *transaction) error {
		return t.exec("DELETE FROM import_rows WHERE run = ?", imp.run)
	})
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

func (imp *Import) numberCopy(t *transaction, r *record) error {
	seen, err := read(t, column[int],
		"INSERT INTO import_rows VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET seen = seen + 1 RETURNING seen", imp.run, r.ID)
	if err == nil && seen[0] > 1 {
		r.ID += "-" + strconv.Itoa(seen[0])
	}
	return err
}
