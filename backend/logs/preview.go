package logs

import (
	"context"
	"errors"
	"time"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// PreviewRows is how many reports or events a Preview shows.
const PreviewRows = 5

// Preview says how a file will be read, from its start.
type Preview struct {
	Format  string          `json:"format" doc:"csv, json, sentry or envelope, or the name of a log's format."`
	About   string          `json:"about" doc:"The same, in words."`
	Holds   string          `json:"holds" enum:"reports,events"`
	Columns []ingest.Column `json:"columns,omitempty" doc:"What becomes of each column or key."`
	Missing []string        `json:"missing,omitempty" doc:"The fields that matter most, and that the file does not give."`
	Notes   []string        `json:"notes,omitempty" doc:"What was assumed, and what the file cannot show."`

	Reports []reconnect.Report `json:"reports,omitempty" doc:"The first rows as read, without their timelines."`
	Events  []reconnect.Event  `json:"events,omitempty" doc:"The first events as read."`
	ingest.Rejects
}

var errEnough = errors.New("enough for a preview")

// Preview reads the first rows or events, and so uses the file up. The file may be only the start of one.
func (f *File) Preview(ctx context.Context) (Preview, error) {
	if f.IsEmpty() {
		return Preview{}, reconnect.Errorf(reconnect.ErrInvalid, "the file is empty")
	}
	if f.HoldsReports() {
		p := f.Describe()
		for row, err := range f.Rows {
			if err != nil && len(p.Reports)+p.Rejected == 0 {
				return p, err
			}
			if err != nil {
				break
			}
			if p.NoteRow(row, len(p.Reports)); len(p.Reports) == PreviewRows || p.Rejected == PreviewRows {
				break
			}
		}
		return p, nil
	}
	var first []reconnect.Event
	reading := NewReading(func(events []reconnect.Event, _ time.Time) error {
		if first = append(first, events...); len(first) >= PreviewRows {
			return errEnough
		}
		return nil
	})
	if err := reading.Read(ctx, f); err != nil && len(first) == 0 {
		return Preview{}, errors.Unwrap(err) // without the file's name
	}
	p := f.Describe()
	p.Events, p.Rejects, p.Notes = first, reading.Rejects, append(reading.Notes(), p.Notes...)
	return p, nil
}

// Describe is the part of a preview that needs no reading.
func (f *File) Describe() Preview {
	p := Preview{Format: string(f.Shape.Syntax), Holds: "events", Columns: f.Shape.Columns, Missing: f.Shape.Missing}
	if f.HoldsReports() {
		p.Holds = "reports"
	}
	p.About = map[ingest.Syntax]string{
		ingest.CSV: p.Holds + " as CSV", ingest.JSON: p.Holds + " as JSON",
		ingest.SentryEvents: "events from Sentry", ingest.SentryEnvelope: "a Sentry envelope",
	}[f.Shape.Syntax]
	if f.IsLog() && f.Format != nil {
		p.Format, p.About = f.Format.Name, "a log in the format "+f.Format.Name
		if f.Format.Note != "" {
			p.Notes = []string{f.Format.Note}
		}
	}
	return p
}

// NoteRow counts a bad row, and keeps a good one if it is among the first.
func (p *Preview) NoteRow(row ingest.Row, goodSoFar int) {
	if row.Err != nil {
		p.Add(ingest.Problem{Index: goodSoFar + p.Rejected, Line: row.Line, Error: row.Err.Error()})
	} else if len(p.Reports) < PreviewRows {
		row.Report.Timeline, row.Report.Findings = nil, []reconnect.Finding{}
		p.Reports = append(p.Reports, row.Report)
	}
}
