// Package transfer moves files of reports into and out of an inbox, for the
// commands and the API alike.
package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// Rows are stored when this many are waiting, or this much has been read for them.
const (
	batchRows  = 500
	batchBytes = 4 << 20
)

// ImportOptions say how to import one file.
type ImportOptions struct {
	Source   string // empty sends each row to the source that it names
	Locale   ingest.Locale
	Progress func(sofar Result, bytesRead int64) // called after each batch; may be nil
}

// Result says what became of a file's rows.
type Result struct {
	Added      int `json:"added"`
	Duplicates int `json:"duplicates" doc:"Rows that were stored already."`
	ingest.Rejects
}

// Rows counts the rows that have been dealt with.
func (r Result) Rows() int { return r.Added + r.Duplicates + r.Rejected }

// Import stores a file's good rows and names its bad ones. After an error the
// rows before it stay stored, and importing the file again adds only the rest.
func Import(ctx context.Context, in *inbox.Inbox, file io.Reader, options ImportOptions) (Result, error) {
	if options.Source != "" {
		if err := settings.CheckSourceName(options.Source); err != nil {
			return Result{}, err
		}
	}
	run := importer{ImportOptions: options, store: in.BeginImport(options.Source)}
	err := errors.Join(run.readAll(ctx, file), run.store.Close(ctx))
	if err != nil && run.result.Added > 0 {
		err = fmt.Errorf("%w (rows added before that: %d)", err, run.result.Added)
	}
	return run.result, err
}

type importer struct {
	ImportOptions
	store *inbox.Import

	result            Result
	batch             []reconnect.Report
	read, readAtFlush int64
}

func (i *importer) readAll(ctx context.Context, file io.Reader) error {
	for row, err := range ingest.Rows(file, i.Locale) {
		if err != nil {
			return errors.Join(err, i.flush(ctx))
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		i.read = row.Offset
		i.take(row)
		if len(i.batch) == batchRows || i.read-i.readAtFlush > batchBytes {
			if err := i.flush(ctx); err != nil {
				return err
			}
		}
	}
	return i.flush(ctx)
}

func (i *importer) take(row ingest.Row) {
	report, err := row.Report, row.Err
	if row.Event != nil {
		err = errors.New("this is an event, not a report")
	}
	if err == nil && i.Source == "" {
		if err = settings.CheckSourceName(report.Source); report.Source == "" {
			err = errors.New("the row names no source: choose one with --source")
		}
	}
	if err != nil {
		i.result.Add(ingest.Problem{Index: i.result.Rows() + len(i.batch), Line: row.Line, Error: err.Error()})
		i.store.Skip(len(i.batch))
		return
	}
	// The inbox takes an exported report's findings as they are, so they are worked out here.
	if report.ID != "" && report.Findings == nil {
		report = diagnose.Diagnose(report)
	}
	i.batch = append(i.batch, report)
}

func (i *importer) flush(ctx context.Context) error {
	added, err := i.store.Add(ctx, i.batch)
	if err != nil {
		return err
	}
	i.result.Added += added
	i.result.Duplicates += len(i.batch) - added
	i.batch, i.readAtFlush = i.batch[:0], i.read
	if i.Progress != nil {
		i.Progress(i.result, i.read)
	}
	return nil
}
