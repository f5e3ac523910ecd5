package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"regexp"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// headBytes is how much of a file is looked at to learn its layout.
const headBytes = 64 << 10

// looksLikeJSON matches the start of an object or a list, perhaps under a stray line such as a comment.
var looksLikeJSON = regexp.MustCompile(`^\s*(\{|\[\s*([{\]]|$)|.*\n(\[\s*)?\{\s*"\w)`)

// Row is one record of a file: a report, or the reason why it is not one.
type Row struct {
	Line   int   // where it starts, from 1
	Offset int64 // about how many bytes of the file have been dealt with
	Report reconnect.Report
	Err    error
}

// Rows reads a file of reports in constant memory: JSON, JSON Lines (Rejoin's
// or Sentry's) or CSV. A bad record is a Row with Err set, and reading goes on.
// The sequence's own error is about the whole file, and ends it.
//
// Whoever may import a file is trusted to say a report's kind. A report that
// Rejoin exported also keeps its id, and its findings once its timeline is gone.
func Rows(file io.Reader, locale Locale) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		counted := &countingReader{Reader: file}
		text := bufio.NewReaderSize(asText(counted), 2*MaxReportBytes)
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
	head, err := text.Peek(headBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(bytes.TrimSpace(head)) == 0:
		return nil, io.EOF
	case bytes.ContainsRune(head, '\r') && !bytes.ContainsRune(head, '\n'):
		return openRows(bufio.NewReaderSize(macLines{text}, text.Size()), locale)
	case looksLikeJSON.Match(head):
		return jsonFile{newSplitter(text), locale}.next, nil
	}
	layout, err := findLayout(head, locale)
	if err != nil {
		return nil, err
	}
	return newCSVFile(text, layout).next, nil
}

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
