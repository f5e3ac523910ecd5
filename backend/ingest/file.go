package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"iter"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// HeadBytes is how much of a file is looked at to learn its shape.
const HeadBytes = 64 << 10

// Row is one record of a file: a report or an event, or the reason why it is neither.
type Row struct {
	Line   int   // where it starts, from 1
	Offset int64 // about how many bytes of the file have been dealt with
	Report reconnect.Report
	Event  *reconnect.Event // in place of the report, in a file of events
	// DateOnly says that the report's time is a midnight, and so likely no more than its day.
	DateOnly bool
	Err      error
}

// Text reads a file as UTF-8 whose lines end in a line feed. Its buffer holds size bytes.
func Text(file io.Reader, size int) *bufio.Reader {
	text := bufio.NewReaderSize(asText(file), size)
	head, err := text.Peek(HeadBytes)
	if err != nil && !errors.Is(err, io.EOF) { // Peek reports an error only once
		return bufio.NewReaderSize(io.MultiReader(bytes.NewReader(head), failing{err}), size)
	}
	if bytes.ContainsRune(head, '\r') && !bytes.ContainsRune(head, '\n') {
		return bufio.NewReaderSize(macLines{text}, size)
	}
	return text
}

// Rows reads a file of reports or of events in constant memory: JSON, JSON Lines
// (Rejoin's or Sentry's), CSV or a Sentry envelope. A bad record is a Row with Err set,
// and reading goes on. The sequence's own error is about the whole file, and ends it.
//
// Whoever may import a file is trusted to say a report's kind. A report that
// Rejoin exported also keeps its id, and its findings once its timeline is gone.
func Rows(file io.Reader, locale Locale) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		counted := &countingReader{Reader: file}
		text := Text(counted, 2*MaxReportBytes)
		next, err := openRows(text, locale)
		for err == nil {
			var row Row
			row, err = next()
			row.Offset = max(0, counted.bytes-int64(text.Buffered()))
			if err == nil && !yield(row, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(Row{}, err)
		}
	}
}

// openRows gives a function that returns each row in turn, then io.EOF.
func openRows(text *bufio.Reader, locale Locale) (func() (Row, error), error) {
	head, err := text.Peek(HeadBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(bytes.TrimSpace(head)) == 0:
		return nil, io.EOF
	}
	shape, layout, err := examine(head, locale)
	switch {
	case err != nil:
		return nil, err
	case shape.Syntax == CSV:
		return newCSVFile(text, layout).next, nil
	case shape.Syntax == SentryEnvelope:
		return envelopeFile{text}.next, nil
	default:
		return jsonFile{newSplitter(text), locale, shape.Events}.next, nil
	}
}

// isMidnight reports whether a time is the start of a day, in UTC or in the locale's zone.
func (l Locale) isMidnight(at time.Time) bool {
	inZone := at.In(cmp.Or(l.Zone, time.UTC))
	return at.Equal(at.Truncate(24*time.Hour)) || inZone.Hour()+inZone.Minute()+inZone.Second()+inZone.Nanosecond() == 0
}

// checkFileEvent requires of a file's event what a sender's may leave to its arrival.
func checkFileEvent(event reconnect.Event) error {
	switch {
	case event.Step == "":
		return invalid(`"step" is missing`)
	case event.Player == "":
		return invalid(`"player" is missing`)
	case event.At.IsZero():
		return invalid(`"at" is missing`)
	default:
		return nil
	}
}

// failing is a reader that has already failed.
type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

// macLines reads text whose lines end in a carriage return alone, as in Excel's "CSV (Macintosh)".
type macLines struct{ text io.Reader }

func (m macLines) Read(p []byte) (int, error) {
	n, err := m.text.Read(p)
	copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	return n, err
}

type countingReader struct {
	io.Reader
	bytes int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}
