package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// brackets follows the nesting of JSON text, a byte at a time.
type brackets struct {
	depth             int
	inString, escaped bool
}

func (b *brackets) advance(c byte) {
	switch {
	case b.escaped:
		b.escaped = false
	case b.inString:
		b.escaped = c == '\\'
		b.inString = c != '"' && c != '\n'
	case c == '"':
		b.inString = true
	case c == '{' || c == '[':
		b.depth++
	case c == '}' || c == ']':
		b.depth--
	}
}

// run advances through text until a record could end: after the brace that closes
// it, before a new line, or in an array before what follows an item. It says how
// far it went and which byte stopped it, if one did.
func (b *brackets) run(text []byte, inArray bool) (n int, stop byte) {
	for i, c := range text {
		if c == '\n' || (c == ',' || c == ']') && inArray && *b == (brackets{}) {
			return i, c
		}
		if b.advance(c); c == '}' && *b == (brackets{}) {
			return i + 1, c
		}
	}
	return len(text), 0
}

// splitter cuts JSON text into records, whether they are the lines of JSON
// Lines, the items of an array or indented objects one after another. Unlike a
// json.Decoder it carries on after a broken record, and its memory is bounded.
type splitter struct {
	text       *bufio.Reader
	line       int  // of the next byte
	openArrays int  // around the records
	oneALine   bool // a whole record has fitted on one line
	record     []byte
}

func newSplitter(text io.Reader) *splitter {
	return &splitter{text: bufio.NewReader(text), line: 1}
}

// next gives a record and the line it starts on, or io.EOF. The record may not
// be valid JSON, and is cut one byte past MaxBatchBytes.
func (s *splitter) next() (record string, line int, err error) {
	if err := s.skipToRecord(); err != nil {
		return "", s.line, err
	}
	line = s.line
	if err := s.readRecord(); err != nil && !errors.Is(err, io.EOF) {
		return "", line, err
	}
	return string(s.record), line, nil
}

// cutShort reports, after the last record, whether an array was left open.
func (s *splitter) cutShort() bool { return s.openArrays > 0 }

func (s *splitter) skipToRecord() error {
	for {
		c, err := s.text.ReadByte()
		if err != nil {
			return err
		}
		switch c {
		case '\n':
			s.line++
		case '[':
			s.openArrays++
		case ']':
			s.openArrays--
		case ' ', '\t', '\r', ',':
		default:
			return s.text.UnreadByte()
		}
	}
}

func (s *splitter) readRecord() error {
	s.record = s.record[:0]
	var position brackets
	var last byte // the latest that is not white space
	for start := s.line; ; {
		if _, err := s.text.Peek(1); err != nil {
			return err
		}
		window, _ := s.text.Peek(s.text.Buffered())
		n, stop := position.run(window, s.openArrays > 0)
		s.keep(window[:n])
		if text := bytes.TrimRightFunc(window[:n], func(r rune) bool { return r <= ' ' }); len(text) > 0 {
			last = text[len(text)-1]
		}
		_, _ = s.text.Discard(n) // they are buffered
		switch stop {
		case '}':
			s.oneALine = s.oneALine || s.line == start
			return nil
		case ',', ']':
			return nil
		case '\n':
			_, _ = s.text.Discard(1)
			if s.line++; position.depth <= 0 || s.lineStartsRecord(last) {
				return nil
			}
			s.keep([]byte{stop})
			position.advance(stop)
		}
	}
}

func (s *splitter) keep(text []byte) {
	s.record = append(s.record, text[:min(len(text), MaxBatchBytes+1-len(s.record))]...)
}

// lineStartsRecord reports whether the coming line is a new record, which means
// that the unfinished one before it was cut short.
func (s *splitter) lineStartsRecord(last byte) bool {
	next, _ := s.text.Peek(1) // the next read meets the same error
	couldBeItem := last == '[' || last == ','
	return string(next) == "{" && (s.oneALine || !couldBeItem)
}
