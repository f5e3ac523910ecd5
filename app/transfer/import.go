// Package transfer moves files into and out of a data folder, for the commands and the API alike.
package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/logs"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// Rows are stored when this many are waiting, or this much has been read for them.
const (
	batchRows  = 500
	batchBytes = 4 << 20
)

// Importer imports files into one source.
type Importer struct {
	Data   *folder.Folder // nil for a dry run, which reads everything and stores nothing
	Source string         // empty sends each row to the source that it names
	Author string
	AsNew  bool // no file is a version of an earlier one, however like it

	// Finish returns once the events that were appended for a source are reports.
	Finish func(ctx context.Context, source string) error
}

// Result says what became of a file's rows, or of a log's events.
type Result struct {
	Import int64  `json:"import,omitempty" doc:"Its number, for undoing it. Absent if nothing changed."`
	Format string `json:"format"`
	Holds  string `json:"holds" enum:"reports,events"`
	Read   int    `json:"read" doc:"The good rows or events."`
	inbox.ImportCounts
	ingest.Rejects
	VersionOf string   `json:"version_of,omitempty" doc:"The earlier file that it was taken for a version of."`
	Notes     []string `json:"notes,omitempty" doc:"What was assumed or left out."`

	Preview logs.Preview `json:"-"`
}

// Reports stores the good rows of a file of reports, and names its bad ones. After an
// error the rows before it stay stored, and importing the file again adds only the rest.
func (i Importer) Reports(ctx context.Context, file *logs.File) (Result, error) {
	if i.Source != "" {
		if err := settings.CheckSourceName(i.Source); err != nil {
			return Result{}, err
		}
	}
	run := reportImport{Importer: i, preview: file.Describe(), datesOnly: true}
	if i.Data != nil {
		run.store = i.begin(file.Name, run.preview)
	}
	err := run.readAll(ctx, file)
	result := Result{
		Format: run.preview.Format, Holds: "reports", Read: run.read, Rejects: run.preview.Rejects, Preview: run.preview,
	}
	if run.read > 0 && !run.timed {
		result.Notes = append(result.Notes, "No row has a time, so each report is dated by its import.")
	}
	if run.store == nil {
		return result, err
	}
	err = result.close(ctx, run.store, err)
	if run.store.VersionOf != "" && result.Duplicates+result.Replaced > 0 {
		result.VersionOf = run.store.VersionOf
		result.Notes = append(result.Notes, fmt.Sprintf("The rows have no unique id, and no exact time with a player. "+
			"By its name or its rows, this was taken for a version of %s. "+
			"If they are other drops, import it as new (--as-new).", run.store.VersionOf))
	}
	return result, err
}

func (i Importer) begin(name string, described logs.Preview) *inbox.Import {
	store := i.Data.Inbox.BeginImport(i.Source)
	store.Name, store.Format, store.Holds = filepath.ToSlash(name), described.Format, described.Holds
	store.Author, store.AsNew = i.Author, i.AsNew
	return store
}

// close ends an import that an error may have cut short, and takes its counts.
func (r *Result) close(ctx context.Context, store *inbox.Import, err error) error {
	store.Rejected, store.Finished = r.Rejected, err == nil
	err = errors.Join(err, store.Close(ctx))
	if r.Import, r.ImportCounts = store.ID, store.ImportCounts; err != nil && r.Added > 0 {
		return fmt.Errorf("%w (%s added before that: %d)", err, r.Holds, r.Added)
	}
	return err
}

type reportImport struct {
	Importer
	store   *inbox.Import
	preview logs.Preview

	batch            []reconnect.Report
	read             int
	stored           bool // some batch has been
	timed, datesOnly bool
}

func (r *reportImport) readAll(ctx context.Context, file *logs.File) error {
	if file.IsEmpty() {
		return nil
	}
	var flushedAt int64
	for row, err := range file.Rows {
		if err != nil {
			return errors.Join(err, r.flush(ctx))
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := r.makeSource(ctx, &row); err != nil {
			return errors.Join(err, r.flush(ctx))
		}
		r.take(row)
		if len(r.batch) == inbox.HeadRows || r.stored && len(r.batch) == batchRows || row.Offset-flushedAt > batchBytes {
			if err := r.flush(ctx); err != nil {
				return err
			}
			flushedAt = row.Offset
		}
	}
	return r.flush(ctx)
}

// makeSource makes the source that a row goes to by its own word. A name that is refused costs only that row.
func (r *reportImport) makeSource(ctx context.Context, row *ingest.Row) (err error) {
	if r.Data != nil && r.Source == "" && row.Err == nil && row.Report.Source != "" {
		_, err = r.Data.Settings.OfSource(ctx, row.Report.Source)
	}
	if errors.Is(err, reconnect.ErrInvalid) {
		row.Err, err = err, nil
	}
	return err
}

func (r *reportImport) take(row ingest.Row) {
	report := &row.Report
	switch {
	case row.Err != nil:
	case r.Source == "" && report.Source == "" && r.store != nil:
		row.Err = errors.New("the row names no source: choose one with --source")
	case r.Source == "" && report.Source != "":
		row.Err = settings.CheckSourceName(report.Source)
	case report.ID == "" && report.Source != "" && report.Source != r.Source: // to the studio, the word means something else
		report.Attributes = withAttribute(report.Attributes, "source", report.Source)
	}
	if r.preview.NoteRow(row, r.read); row.Err != nil {
		return
	}
	if r.read++; !report.At.IsZero() {
		r.timed, r.datesOnly = true, r.datesOnly && row.DateOnly
	} else if len(report.Timeline) > 0 {
		r.timed, r.datesOnly = true, false
	}
	// The inbox takes an exported report's findings as they are, so they are worked out here.
	if report.ID != "" && report.Findings == nil {
		*report = diagnose.Diagnose(*report)
	}
	r.batch = append(r.batch, *report)
}

func withAttribute(attributes reconnect.Attributes, name, value string) reconnect.Attributes {
	if attributes == nil {
		attributes = reconnect.Attributes{}
	}
	attributes[name] = cmp.Or(attributes[name], any(value))
	return attributes
}

func (r *reportImport) flush(ctx context.Context) (err error) {
	if r.store != nil {
		if !r.stored {
			r.store.DatesOnly = r.timed && r.datesOnly
		}
		_, err = r.store.Add(ctx, r.batch)
	}
	r.batch, r.stored = r.batch[:0], true
	return err
}
