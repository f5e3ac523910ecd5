// Package logs reads the files that a studio already has. It tells a log from a
// file of reports, puts rolled files in order, and turns their lines into events.
package logs

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// HeadBytes is how far into a log Rejoin looks for a line that it knows. A server may print a lot as it starts.
const HeadBytes = 16 << 20

// Options say how to read files.
type Options struct {
	Format *format.Format // nil recognises a built-in one
	Date   time.Time      // the first day of a log whose lines and name have none
	Locale ingest.Locale
	// Fallback is for the logs that Inputs does not recognise. Without one, they are an error.
	Fallback *format.Format
}

// SetClock reads a date and a zone as a user gives them. Either may be empty.
func (o *Options) SetClock(date, zone string) (err error) {
	if date != "" {
		if o.Date, err = time.Parse(time.DateOnly, date); err != nil {
			return reconnect.Errorf(reconnect.ErrInvalid, "%.40q is not a date such as 2027-01-02", date)
		}
	}
	o.Locale.Zone, err = ingest.Zone(zone)
	return err
}

// File is an open file whose start has been looked at.
type File struct {
	Name   string
	Shape  ingest.Shape   // of a file of rows; zero for a log
	Format *format.Format // of a log; nil if it is not recognised

	locale  ingest.Locale
	date    time.Time
	undated bool   // only the options give its day; set by Start
	head    string // whole lines; of a log only
	text    io.Reader
	source  *counter
}

// Open looks at the start of a file, which may be gzipped.
func Open(name string, content io.Reader, options Options) (*File, error) {
	f := &File{
		Name: name, locale: options.Locale, source: &counter{Reader: content},
		date: cmp.Or(format.DateIn(filepath.Base(name)), options.Date),
	}
	unzipped, err := Unzipped(f.source)
	if err != nil {
		return nil, err
	}
	text := ingest.Text(unzipped, 2*ingest.HeadBytes)
	head, _ := text.Peek(ingest.HeadBytes) // an error comes again to whoever reads that far
	if f.text = text; options.Format == nil || options.Format.Name == "rejoin" {
		if f.Shape, err = ingest.ShapeOf(head, options.Locale); !errors.Is(err, ingest.ErrNoRows) {
			return f, err
		}
		f.Shape = ingest.Shape{}
	}
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.Count(head, []byte{0}) > len(head)/2 {
		return nil, reconnect.Errorf(reconnect.ErrInvalid,
			"this is not text: save a workbook as CSV UTF-8, and unpack any archive but gzip")
	}
	return f, f.recognise(options.Format)
}

// Unzipped reads through gzip, if that is what the content is.
func Unzipped(content io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(content, chunkBytes)
	if magic, _ := buffered.Peek(2); string(magic) != "\x1f\x8b" {
		return buffered, nil
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, reconnect.Errorf(reconnect.ErrInvalid, "not valid gzip: %w", err)
	}
	return unzipped, nil
}

// recognise reads on until it meets a line that the format knows, or that a built-in one does.
func (f *File) recognise(given *format.Format) error {
	var head strings.Builder
	chunks := chunker{text: f.text}
	var err error
	for found := false; !found && err == nil && head.Len() < HeadBytes; {
		var read []byte
		read, err = chunks.next(nil)
		chunk := string(read)
		head.WriteString(chunk)
		if f.Format = given; given == nil {
			f.Format = format.Recognise(chunk)
		}
		found = f.Format != nil && (given == nil || firstKnown(given, chunk) != nil)
	}
	f.head = head.String()
	f.text = io.MultiReader(strings.NewReader(f.head), bytes.NewReader(chunks.rest), f.text)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) { // a file that is cut short says so when it is read
		return nil
	}
	return err
}

func firstKnown(f *format.Format, text string) *format.Match {
	for line := range strings.Lines(text) {
		if m := f.Match(strings.TrimRight(line, "\r\n")); m != nil && m.Known() && m.Err == nil {
			return m
		}
	}
	return nil
}

// resembled gives a format for a log that is not recognised, if one knows any line of it.
func (f *File) resembled() *format.Format {
	if f.Format != nil {
		return nil
	}
	return format.Resembled(f.head)
}

// IsLog reports whether the file is read line by line, with a format.
func (f *File) IsLog() bool { return f.Shape.Syntax == "" }

// HoldsReports reports whether the file's rows are reports, and so need no cutting into drops.
func (f *File) HoldsReports() bool { return !f.IsLog() && !f.Shape.Events }

// IsEmpty reports whether the file has nothing but white space.
func (f *File) IsEmpty() bool { return f.IsLog() && strings.TrimSpace(f.head) == "" }

// Rows reads a file that is no log.
func (f *File) Rows(yield func(ingest.Row, error) bool) { ingest.Rows(f.text, f.locale)(yield) }

// BytesRead says how far the reading has come, before any unzipping. It may be called at any time.
func (f *File) BytesRead() int64 { return f.source.bytes.Load() }

// Start is the time of a log's first known line, or zero if there is none.
func (f *File) Start() (time.Time, error) {
	if f.Format == nil {
		return time.Time{}, nil
	}
	reader := f.Format.NewReader(format.Options{Date: f.date, Zone: f.locale.Zone})
	for line := range strings.Lines(f.head) {
		m := f.Format.Match(strings.TrimRight(line, "\r\n"))
		if m == nil || m.Err != nil {
			continue
		}
		at, err := reader.Time(m) // of every line, as midnight may pass before the first known one
		if !m.Known() {
			continue
		}
		f.undated = reader.AssumedDate() && format.DateIn(filepath.Base(f.Name)).IsZero()
		if errors.Is(err, format.ErrNoDate) {
			return at, err
		}
		return at, nil // a line with no time is named when it is read
	}
	return time.Time{}, nil
}

type counter struct {
	io.Reader
	bytes atomic.Int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes.Add(int64(n))
	return n, err
}

func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}
