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

var startsAsJSON = regexp.MustCompile(`^\s*(\{|\[\s*([{\]]|$))|\n\{"`)

// Row is one record of a file: a report, or the reason why it is not one.
type Row struct {
	Line   int // where it starts, from 1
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
		next, err := openRows(file, locale)
		for err == nil {
			var row Row
			if row, err = next(); err == nil && !yield(row, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(Row{}, err)
		}
	}
}

// openRows gives a function that returns each row in turn, then io.EOF.
func openRows(file io.Reader, locale Locale) (func() (Row, error), error) {
	text := bufio.NewReaderSize(asText(file), 2*MaxReportBytes)
	head, err := text.Peek(headBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(bytes.TrimSpace(head)) == 0:
		return nil, io.EOF
	case bytes.IndexByte(head[:min(len(head), 256)], 0) >= 0:
		return nil, invalid("not a text file: unpack it, or save it as CSV UTF-8 or JSON")
	}
	layout, err := findLayout(head, locale)
	if startsAsJSON.Match(head) && (err != nil || bytes.TrimSpace(head)[0] == '{') {
		return jsonFile{newSplitter(text), locale}.next, nil
	}
	if err != nil {
		return nil, err
	}
	return newCSVFile(text, layout).next, nil
}
