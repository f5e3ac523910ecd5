package logs

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Sink takes the events of one line or row, which are valid only during the call. The
// clock is the time that a log's lines have reached; it is zero in a file that need not be in order.
type Sink func(events []reconnect.Event, clock time.Time) error

// Tally says what a Reading has met.
type Tally struct {
	Format   *format.Format // of the last log
	Lines    int            // or rows
	Events   int
	From, To time.Time

	Ownerless   int  // lines about a session that began before the log did
	Typed       int  // lines with a REJOIN that a player could have typed
	AssumedUTC  bool // some times named no zone, and none was given
	SteppedBack bool // such times went backwards
	ingest.Rejects
}

// Reading turns files into events. Rolled files must come oldest first, so that a
// session which spans two of them keeps its player.
type Reading struct {
	Tally
	Survey *Survey // if set, it is shown every line of a log

	sink    Sink
	reader  *format.Reader
	undated string // the last file that took its day from the options
}

// NewReading starts with no files.
func NewReading(sink Sink) *Reading { return &Reading{sink: sink} }

// Read reads a log or a file of events to its end. A bad line is named in the tally.
func (r *Reading) Read(ctx context.Context, file *File) error {
	var err error
	if file.IsLog() {
		err = r.readLog(ctx, file)
	} else {
		err = r.readRows(ctx, file)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = reconnect.Errorf(reconnect.ErrInvalid, "the file is cut short: %w", err)
	}
	return inFile(file.Name, err)
}

func (r *Reading) readRows(ctx context.Context, file *File) error {
	for row, err := range file.Rows {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if r.Lines++; row.Err != nil {
			r.reject(file, row.Line, row.Err)
		} else if err := r.deliver([]reconnect.Event{*row.Event}, time.Time{}); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reading) readLog(ctx context.Context, file *File) error {
	// A quiet day's file may have no line to know it by.
	if file.Format = cmp.Or(file.Format, r.Format); file.Format == nil {
		return format.Unrecognised()
	}
	start, err := file.Start()
	if err != nil {
		return err
	}
	if file.undated { // uploads come one by one, and Inputs has not seen them
		if r.undated != "" && filepath.Dir(r.undated) == filepath.Dir(file.Name) {
			return sharedDateError(r.undated)
		}
		r.undated = file.Name
	}
	// A file that starts before the last one ended is another server's, or another copy.
	if r.reader == nil || file.Format != r.Format || !start.IsZero() && start.Before(r.reader.Latest()) {
		r.reader = file.Format.NewReader(format.Options{Zone: file.locale.Zone})
	}
	r.Format = file.Format
	r.reader.NextFile(file.date)
	before := r.Lines
	err = scan(ctx, file.text, file.Format, r.Survey != nil, func(chunk matchedChunk) error {
		for _, line := range chunk.lines {
			if line.number += r.Lines - before; r.Survey != nil {
				r.Survey.note(file.Format, line)
			}
			if err := r.readLine(file, line); err != nil {
				return err
			}
		}
		r.Lines += chunk.count
		return nil
	})
	r.AssumedUTC, r.SteppedBack = r.AssumedUTC || r.reader.AssumedUTC(), r.SteppedBack || r.reader.SteppedBack()
	return err
}

func (r *Reading) readLine(file *File, line line) error {
	events, err := r.reader.Read(line.match)
	switch {
	case err == nil && line.match != nil && line.match.Typed:
		r.Typed++
	case err == nil:
		return r.deliver(events, r.reader.Latest())
	case !line.match.Known(): // only its time was wanted
	case errors.Is(err, format.ErrNoDate):
		return err
	case errors.Is(err, format.ErrUnknownPlayer):
		r.Ownerless++
	default:
		r.reject(file, line.number, err)
	}
	return nil
}

func (r *Reading) deliver(events []reconnect.Event, clock time.Time) error {
	if len(events) == 0 {
		return nil
	}
	for i := range events {
		if at := events[i].At; r.From.IsZero() || at.Before(r.From) {
			r.From = at
		}
		if at := events[i].At; at.After(r.To) {
			r.To = at
		}
	}
	r.Events += len(events)
	return r.sink(events, clock)
}

func (r *Reading) reject(file *File, line int, err error) {
	r.Add(ingest.Problem{File: file.Name, Index: r.Events + r.Rejected, Line: line, Error: err.Error()})
}

// Notes says what the reading assumed or left out.
func (t *Tally) Notes() (notes []string) {
	if t.AssumedUTC {
		notes = append(notes, "The log names no time zone, so its times were read as UTC. Give another with --zone.")
	}
	if t.SteppedBack {
		notes = append(notes, "The log's times go backwards, so gaps around that point may be wrong. "+
			"If summer time ended there, name the zone with --zone.")
	}
	if t.Ownerless > 0 {
		notes = append(notes, Count(t.Ownerless, "line")+" left out: no earlier line says whose session it is about.")
	}
	if t.Typed > 0 {
		notes = append(notes, Count(t.Typed, "line")+" left out: "+format.TypedAdvice+".")
	}
	return notes
}

// NothingFound is the error for a reading that gave no event.
func (t *Tally) NothingFound() error {
	if t.Format == nil || t.Rejected > 0 {
		return reconnect.Errorf(reconnect.ErrInvalid, "no event could be read")
	}
	advice := strings.TrimSpace(strings.Join(append(t.Notes(), t.Format.Note), " "))
	return reconnect.Errorf(reconnect.ErrInvalid, "no line gave an event in the format %s. %s", t.Format.Name,
		cmp.Or(advice, `"rejoin diagnose --lines" shows what each rule matched.`))
}

// Count spells a number of things: "1 line", "1,200 lines".
func Count(n int, thing string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, thing, "")
}
