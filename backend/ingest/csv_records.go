package ingest

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"
)

// csvRecords reads each record from a window of bounded size. A csv.Reader left
// to itself would let one unclosed quote swallow the rest of the file.
type csvRecords struct {
	text      *bufio.Reader // of at least twice the window, or of the whole text
	separator rune
	isRow     func(cells []string) bool // tells a row from a line of a cell's text; may be nil
	line      int                       // lines read so far
	window    bytes.Reader
	buffer    bufio.Reader // lent to each csv.Reader, which would allocate its own
	ended     bool
}

// record is the cells of one row, trimmed and with no empty ones at the end.
type record struct {
	line  int
	cells []string
	flaw  error // why it has no cells
}

// next gives the next record, which is empty for an empty row, or io.EOF.
func (r *csvRecords) next() (record, error) {
	window, err := r.peek()
	if err != nil {
		return record{}, err
	}
	read := record{line: r.line + 1}
	if first, _, _ := bytes.Cut(window, []byte("\n")); len(bytes.TrimSpace(first)) == 0 {
		return read, r.skipLine()
	}
	cells, size, err := r.parse(window, false)
	if errors.Is(err, csv.ErrBareQuote) { // as in: 6" screen
		first, _, _ := bytes.Cut(window, []byte("\n"))
		cells, size, err = r.parse(window[:min(len(first)+1, len(window))], true)
	}
	switch {
	case err != nil && size == MaxReportBytes && !bytes.Contains(window, []byte("\n")):
		read.flaw = overSize(MaxReportBytes)
		return read, r.skipLine()
	case err != nil:
		read.flaw = invalid("a quoted cell is not closed, or has a quote inside that is not doubled")
		return read, r.skipLine()
	case r.swallowedRows(window[:size], len(cells)):
		read.flaw = invalid("a stray quotation mark opens a cell that would take in the rows below: remove it, or double it")
		return read, r.skipLine()
	case size == MaxReportBytes:
		read.flaw = overSize(MaxReportBytes)
		return read, r.skipLine()
	}
	read.cells = trimmed(cells)
	r.line += bytes.Count(window[:size], []byte("\n"))
	_, err = r.text.Discard(size)
	return read, err
}

func trimmed(cells []string) (kept []string) {
	for i, cell := range cells {
		if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
			kept = cells[:i+1]
		}
	}
	return kept
}

// swallowedRows reports whether a record of several lines is really several rows, between
// two stray quotes. Its first line then has every cell, and a later one is a row by itself.
func (r *csvRecords) swallowedRows(text []byte, cells int) bool {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	if r.isRow == nil || len(rest) == 0 || bytes.Count(first, []byte(string(r.separator)))+1 < cells {
		return false
	}
	for line := range bytes.Lines(rest) {
		if row, _, err := r.parse(line, true); err == nil && r.isRow(trimmed(row)) {
			return true
		}
	}
	return false
}

func (r *csvRecords) peek() ([]byte, error) {
	// Filling the whole buffer, and only when it runs low, moves each byte once.
	if !r.ended && r.text.Buffered() < MaxReportBytes {
		_, err := r.text.Peek(r.text.Size())
		if r.ended = err != nil; r.ended && !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	if r.text.Buffered() == 0 {
		return nil, io.EOF
	}
	return r.text.Peek(min(r.text.Buffered(), MaxReportBytes))
}

func (r *csvRecords) parse(window []byte, lazyQuotes bool) (cells []string, size int, err error) {
	r.window.Reset(window)
	r.buffer.Reset(&r.window)
	parser := csv.NewReader(&r.buffer)
	parser.Comma, parser.LazyQuotes, parser.TrimLeadingSpace = r.separator, lazyQuotes, r.separator != '\t'
	cells, err = parser.Read()
	return cells, int(parser.InputOffset()), err
}

func (r *csvRecords) skipLine() error {
	r.line++
	for {
		if _, err := r.text.ReadSlice('\n'); errors.Is(err, io.EOF) {
			return nil
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}
