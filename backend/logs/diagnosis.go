package logs

import (
	"cmp"
	"context"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
)

const (
	// A log's clock may step back this far without the stream having moved on.
	streamSlack = 5 * time.Minute
	// Each advance looks at every player that the stream remembers.
	advanceEvery = time.Hour
)

// Diagnosis cuts the events of some files into diagnosed reports, and stores nothing.
type Diagnosis struct {
	*Reading
	Summary *Summary

	source  watch.Source
	stream  *watch.Stream
	report  func(reconnect.Report) error
	reached time.Time       // how far the stream has been told that time has come
	next    time.Time       // when the next file starts, if there is one
	given   map[string]bool // the ids of the reports so far, which a repeated stretch would give again
}

// NewDiagnosis calls report for each drop, oldest first. Zero terms are unstated.
func NewDiagnosis(terms reconnect.Terms, report func(reconnect.Report) error) *Diagnosis {
	d := &Diagnosis{
		Summary: newSummary(terms.Grace), source: watch.Source{Terms: watch.Always(terms)},
		report: report, given: map[string]bool{},
	}
	d.Reading, d.stream = NewReading(d.take), watch.NewStream(d.source)
	return d
}

// Run reads the files, which Inputs has put in order. What was read before an error is still reported.
func (d *Diagnosis) Run(ctx context.Context, inputs []*Input, opened func(*File)) (err error) {
	for i := 0; i < len(inputs) && err == nil; i++ {
		if d.next = (time.Time{}); i+1 < len(inputs) {
			d.next = inputs[i+1].Start
		}
		err = inputs[i].Use(ctx, func(ctx context.Context, file *File) error {
			opened(file)
			return d.Read(ctx, file)
		})
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return cmp.Or(d.handOut(d.stream.Close()), err)
}

// Notes adds a warning to the reading's own if the log has joins alone, as one at too high a level has.
func (d *Diagnosis) Notes() []string {
	notes := d.Reading.Notes()
	if d.Summary.Ends > 0 {
		return notes
	}
	notes = append(notes, "No session ends in this log, so it cannot tell a drop from a player who left and joined again.")
	if d.Format != nil && d.Format.Note != "" {
		notes = append(notes, d.Format.Note)
	}
	return notes
}

func (d *Diagnosis) take(events []reconnect.Event, clock time.Time) error {
	var done []watch.Capture
	if !clock.IsZero() && clock.Before(d.reached.Add(-streamSlack)) { // logs were pasted together out of order
		done, d.stream, d.reached = d.stream.Close(), watch.NewStream(d.source), time.Time{}
	}
	d.stream.Add(events...)
	d.Summary.noteEvents(events)
	if !d.next.IsZero() && d.next.Before(clock) { // the next file overlaps this one
		clock = d.next
	}
	if clock.Sub(d.reached) > advanceEvery {
		d.reached = clock
		done = append(done, d.stream.Advance(clock.Add(-streamSlack))...)
	}
	return d.handOut(done)
}

func (d *Diagnosis) handOut(captures []watch.Capture) error {
	for i := range captures {
		if report := &captures[i].Report; !d.given[report.ID] {
			d.given[report.ID] = true
			d.Summary.noteReport(report)
			if err := d.report(*report); err != nil {
				return err
			}
		}
	}
	return nil
}
