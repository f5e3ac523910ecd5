package logs

import (
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/ingest"
)

const (
	chunkBytes = 256 << 10
	// A longer line is cut here. It can then give no event, as an event is smaller.
	maxLineBytes = ingest.MaxReportBytes + 1024
)

// chunker cuts text into runs of whole lines.
type chunker struct {
	text io.Reader
	rest []byte // the start of a line
}

// next gives a chunk in the memory of a buffer, and with the last one the error that ended the text.
func (c *chunker) next(buffer []byte) ([]byte, error) {
	for {
		had := min(len(c.rest), maxLineBytes)
		buffer = slices.Grow(append(buffer[:0], c.rest[:had]...), chunkBytes)[:had+chunkBytes]
		n, err := fill(c.text, buffer[had:])
		buffer = buffer[:had+n]
		end := bytes.LastIndexByte(buffer, '\n') + 1
		if errors.Is(err, io.EOF) {
			end = len(buffer)
		}
		if c.rest = append(c.rest[:0], buffer[end:]...); end > 0 || err != nil {
			return buffer[:end], err
		}
	}
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// fill is io.ReadFull, but for telling the text's own end from that of a gzip stream that is cut short.
func fill(text io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = text.Read(buffer[n:])
		n += more
	}
	return n, err
}

// line is a line of a chunk that someone must look at.
type line struct {
	number int // in its chunk, from 1
	text   string
	match  *format.Match
}

type matchedChunk struct {
	lines []line
	count int // of all its lines
}

func matchChunk(f *format.Format, chunk []byte, everyLine bool) (matched matchedChunk) {
	for written := range bytes.Lines(chunk) {
		if matched.count++; !everyLine && !f.MayMatter(written) {
			continue
		}
		text := string(bytes.TrimRight(written, "\r\n"))
		if m := f.Match(text); m != nil || everyLine {
			matched.lines = append(matched.lines, line{matched.count, text, m})
		}
	}
	return matched
}

// scan matches a log's chunks on all cores, and hands them over in order.
func scan(ctx context.Context, text io.Reader, f *format.Format, everyLine bool, take func(matchedChunk) error) error {
	group, ctx := errgroup.WithContext(ctx)
	pending := make(chan chan matchedChunk, 2*runtime.GOMAXPROCS(0))
	var ended error
	group.Go(func() error {
		defer close(pending)
		for chunks := (chunker{text: text}); ended == nil; {
			chunk := buffers.Get().(*[]byte)
			*chunk, ended = chunks.next(*chunk) // what was read before an error still counts
			result := make(chan matchedChunk, 1)
			select {
			case pending <- result:
			case <-ctx.Done():
				return ctx.Err()
			}
			go func() {
				defer buffers.Put(chunk)
				result <- matchChunk(f, *chunk, everyLine)
			}()
		}
		return nil
	})
	group.Go(func() error {
		for result := range pending {
			if err := take(<-result); err != nil {
				return err
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil || errors.Is(ended, io.EOF) {
		return err
	}
	return ended
}
