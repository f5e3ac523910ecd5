package follow

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/logs"
)

const (
	pollInterval = 200 * time.Millisecond
	lockedPolls  = 25 // after so many in a row, a lock is worth a word
	saveInterval = time.Second
	chunkBytes   = 4 << 20 // also the longest line that is kept whole
)

// tail follows one path through the rotations of its file.
type tail struct {
	sender
	place     place
	placeFile string
	saved     time.Time
	unsaved   bool        // the console has all before the place, and the place is not yet on disk
	last      *os.File    // the file of the place, kept open in case it is deleted or moved away
	seen      os.FileInfo // the file at the path, when it was last read to its end
	locked    int         // polls in a row that found the file locked
}

// File follows a path until ctx ends, and keeps its place in placeFile. With none, it starts at the top.
func File(ctx context.Context, config Config, path, placeFile string) error {
	t := &tail{sender: sender{Config: config, name: path}, placeFile: placeFile}
	defer t.hold(nil)
	if err := t.load(); err != nil {
		return err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		t.say("waiting for the file to appear")
	}
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		err := t.poll(ctx)
		if isLocked(err) {
			err, t.seen = nil, nil
			if t.locked++; t.locked == lockedPolls {
				t.say("waiting for another program to unlock the file")
			}
		} else {
			t.locked = 0
		}
		if stopped := ctx.Err(); stopped != nil && (err == nil || errors.Is(err, stopped)) {
			return t.save(true)
		}
		if err = errors.Join(err, t.save(err != nil)); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

// poll sends what has been written since the last time.
func (t *tail) poll(ctx context.Context) error {
	current, err := openLog(t.name)
	if errors.Is(err, fs.ErrNotExist) {
		return t.catchUp(ctx, nil)
	} else if err != nil {
		return errors.Unwrap(err)
	}
	defer func() {
		if t.last != current {
			current.Close()
		}
	}()
	info, err := current.Stat()
	if err != nil || unchanged(t.seen, info) {
		return err
	}
	if t.place.Offset == 0 || t.place.after(current) == nil {
		// A server may write to its old file until it is told of the new one, which stays empty until then.
		if info.Size() == 0 {
			return t.catchUp(ctx, nil)
		}
		if err := t.catchUp(ctx, info); err != nil {
			return err
		}
	}
	t.seen = info
	t.hold(current)
	return t.read(ctx, current, false)
}

func unchanged(before, now os.FileInfo) bool {
	return before != nil && os.SameFile(before, now) && now.Size() == before.Size() && now.ModTime().Equal(before.ModTime())
}

func (t *tail) hold(file *os.File) {
	if t.last != nil {
		t.last.Close()
	}
	if t.last = nil; runtime.GOOS != "windows" { // there, the name of a deleted file may stay taken while it is open
		t.last = file
	}
}

// catchUp reads the rest of the file that was rotated away. If a new one has been started, it
// also reads any that came between, and moves the place to the top.
func (t *tail) catchUp(ctx context.Context, started os.FileInfo) error {
	if t.place.Written.IsZero() {
		t.place.Written, t.unsaved = time.Now(), true
		return nil
	}
	rotated := rotatedSince(t.name, t.place.Written)
	defer closeAll(rotated)
	old, later := t.place.findAmong(t.last, rotated)
	if old != nil {
		if err := t.read(ctx, old, started != nil); err != nil {
			return err
		}
	}
	if started == nil {
		return nil
	}
	if old == nil && t.place.Offset > 0 {
		t.say("the file was replaced and its old content is gone, so any lines added to that since %s are lost",
			t.place.Written.Format(time.DateTime))
	}
	for _, file := range later {
		t.place.toTop()
		if err := t.read(ctx, file, true); err != nil {
			return err
		}
	}
	t.place.toTop()
	return nil
}

// read sends a file from the place on. A last line with no end is left for later, unless the file is finished.
func (t *tail) read(ctx context.Context, file *os.File, finished bool) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if t.place.Offset == 0 {
		if known, err := t.start(file, info); !known {
			return err
		}
	}
	text := t.place.after(file)
	if text == nil {
		return nil // it has just been cut, which the next poll will see
	}
	lines, encoding := bufio.NewReaderSize(text, chunkBytes), encodingOf(file)
	for {
		chunk, err := lines.Peek(chunkBytes)
		atEnd := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) // it may be being gzipped
		if err != nil && !atEnd {
			return err
		}
		if end := encoding.wholeLines(chunk); atEnd && !finished || !atEnd && end > 0 {
			chunk = chunk[:end]
		}
		if len(chunk) == 0 {
			return nil
		}
		t.unsaved = false // the reader is about to get ahead of the place
		if err := t.queue(ctx, encoding.decode(chunk)); err != nil {
			return err
		}
		if err := t.Reporter.Flush(ctx); err != nil {
			return err
		}
		t.place.advance(chunk, info.ModTime())
		t.unsaved = true
		if err := t.save(false); err != nil || atEnd {
			return err
		}
		_, _ = lines.Discard(len(chunk)) // it is buffered
	}
}

// start prepares for a file's first line, and reports whether its format is known.
func (t *tail) start(file *os.File, info os.FileInfo) (bool, error) {
	text := func() io.Reader { return encodingOf(file).NewDecoder().Reader(fromTop(file)) }
	if t.reader == nil {
		head, err := io.ReadAll(io.LimitReader(text(), logs.HeadBytes))
		if err != nil {
			return false, err
		}
		if !t.recognise(string(head)) {
			if len(head) == logs.HeadBytes {
				return false, format.Unrecognised()
			}
			return false, nil
		}
	}
	date := cmp.Or(t.Date, format.DateIn(filepath.Base(file.Name())))
	if t.Date = (time.Time{}); date.IsZero() {
		date = t.firstDay(text(), info.ModTime())
	}
	t.reader.NextFile(date)
	return true, nil
}
