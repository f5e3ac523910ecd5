package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/logs"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const batchEvents = 5000

// LogImport stores the events of a log, or of files of events, in the journal. From there on
// they are as a server's own, and those that it already has count once.
type LogImport struct {
	importer Importer
	reading  *logs.Reading
	store    *inbox.Import // nil in a dry run
	preview  logs.Preview
	names    []string

	ctx    context.Context // of the Read under way
	batch  []reconnect.Event
	tokens ingest.RecentTokens
	uncut  bool // some events have been appended since the last Finish
}

// Log starts on the files of one log.
func (i Importer) Log() *LogImport {
	l := &LogImport{importer: i}
	l.reading = logs.NewReading(l.take)
	return l
}

// Read stores the events of the next file. Rolled files must come oldest first.
func (l *LogImport) Read(ctx context.Context, file *logs.File) error {
	if l.ctx, l.names = ctx, append(l.names, file.Name); len(l.names) == 1 {
		if err := l.begin(ctx, file); err != nil {
			return err
		}
	}
	// Only what has been cut is known, and this file may repeat some of the last.
	if start, _ := file.Start(); l.uncut && !start.After(l.reading.To) {
		if err := l.finish(ctx); err != nil {
			return err
		}
	}
	return errors.Join(l.reading.Read(ctx, file), l.flush())
}

func (l *LogImport) begin(ctx context.Context, file *logs.File) error {
	l.preview = file.Describe()
	switch i := l.importer; {
	case i.Data == nil, file.IsLog() && file.Format == nil: // reading it will say that it is not recognised
		return nil
	case i.Source == "":
		return reconnect.Errorf(reconnect.ErrInvalid, "%s: a log names no source: choose one with --source", file.Name)
	case i.Source == hub.Sim:
		return reconnect.Errorf(reconnect.ErrInvalid, "the source %s is the simulated server's: choose another", hub.Sim)
	default:
		_, err := i.Data.Settings.EnsureSource(ctx, i.Source)
		if err == nil {
			l.store = i.begin(file.Name, l.preview)
		}
		return err
	}
}

func (l *LogImport) take(events []reconnect.Event, _ time.Time) error {
	if missing := logs.PreviewRows - len(l.preview.Events); missing > 0 {
		l.preview.Events = append(l.preview.Events, events[:min(missing, len(events))]...)
	}
	if l.store == nil {
		return nil
	}
	if l.batch = append(l.batch, events...); len(l.batch) >= batchEvents {
		return l.flush()
	}
	return nil
}

// flush notes the new events before it appends them, so that an undo finds every one.
func (l *LogImport) flush() error {
	events, data, source := l.batch, l.importer.Data, l.importer.Source
	if l.batch = l.batch[:0]; len(events) == 0 {
		return nil
	}
	l.tokens.Scrub(events)
	batch, packErr := journal.NewBatch(events)
	sums, err := data.Journal.NewAmong(l.ctx, source, events)
	if err = cmp.Or(packErr, err); err != nil {
		return err
	}
	l.store.Cover(l.reading.From)
	l.store.Cover(l.reading.To)
	if err := l.store.NoteEvents(l.ctx, sums, len(events)-len(sums)/journal.SumBytes); err != nil {
		return err
	}
	l.uncut = true
	return errors.Join(data.Journal.Append(l.ctx, source, batch), data.Activity.NoteIntakes(l.ctx, source, []activity.Intake{{
		Way: activity.ByFile, Count: len(events), LastAt: time.Now(), Seen: diagnose.SeenInReport(&reconnect.Report{Timeline: events}),
	}}))
}

func (l *LogImport) finish(ctx context.Context) error {
	l.uncut = false
	return l.importer.Finish(ctx, l.importer.Source)
}

// Name is what the files are called together.
func (l *LogImport) Name() string {
	if len(l.names) > 1 {
		return fmt.Sprintf("%s and %d more", l.names[0], len(l.names)-1)
	}
	return cmp.Or(l.names...)
}

// Close returns once the events are reports. It takes the error that ended the reading, if one did.
func (l *LogImport) Close(ctx context.Context, err error) (Result, error) {
	tally := &l.reading.Tally
	if err == nil && tally.Events == 0 {
		err = fmt.Errorf("%s: %w", l.Name(), tally.NothingFound())
	}
	result := Result{
		Format: l.preview.Format, Holds: "events", Read: tally.Events, Rejects: tally.Rejects, Notes: tally.Notes(), Preview: l.preview,
	}
	if l.store == nil {
		return result, err
	}
	if l.uncut && ctx.Err() == nil {
		err = errors.Join(err, l.finish(ctx))
	}
	l.store.Name = l.Name()
	err = result.close(ctx, l.store, err)
	return result, err
}
