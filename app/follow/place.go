package follow

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/logs"
)

const markBytes = 1024

// place is how far a log has been sent. It knows its file by the text just before
// it, which stays the same through renaming, copying and gzip.
type place struct {
	Offset   int64     `json:"offset"`
	MarkSize int       `json:"mark_size"`
	Mark     []byte    `json:"mark"`    // a hash, as the text may hold a secret
	Written  time.Time `json:"written"` // when the file had last been written to

	Format string        `json:"format,omitempty"`
	Memory format.Memory `json:"memory"`

	marked []byte
}

// toTop moves to the start of the next file, which is any that was written to later.
func (p *place) toTop() {
	if p.Offset > 0 {
		*p = place{Written: p.Written.Add(time.Nanosecond)}
	}
}

func (p *place) advance(sent []byte, written time.Time) {
	marked := slices.Concat(p.marked, sent[max(0, len(sent)-markBytes):])
	p.marked = marked[max(0, len(marked)-markBytes):]
	sum := sha256.Sum256(p.marked)
	p.Offset, p.MarkSize, p.Mark, p.Written = p.Offset+int64(len(sent)), len(p.marked), sum[:], written
}

// after gives a file's text from the place on, or nil if the place is not in that file.
func (p *place) after(file *os.File) io.Reader {
	if p.Offset == 0 {
		return fromTop(file)
	}
	start := p.Offset - int64(p.MarkSize)
	var text io.Reader = io.NewSectionReader(file, start, math.MaxInt64)
	if filepath.Ext(file.Name()) == ".gz" {
		text = fromTop(file)
		_, _ = io.CopyN(io.Discard, text, start) // if it is too short, the mark is missed
	}
	marked, _ := io.ReadAll(io.LimitReader(text, int64(p.MarkSize)))
	if sum := sha256.Sum256(marked); !bytes.Equal(sum[:], p.Mark) {
		return nil
	}
	p.marked = marked
	return text
}

func fromTop(file *os.File) io.Reader {
	text, err := logs.Unzipped(io.NewSectionReader(file, 0, math.MaxInt64))
	if err != nil {
		return bytes.NewReader(nil) // gzip has only just begun to write it
	}
	return text
}

func (t *tail) load() error {
	saved, err := os.ReadFile(t.placeFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := json.Unmarshal(saved, &t.place); err != nil {
		t.say("starting from the top, as %s is damaged: %v", t.placeFile, err)
		t.place = place{}
		return nil
	}
	if t.place.Format == "" {
		return nil
	}
	if t.Format == nil {
		for _, f := range format.BuiltIn() {
			if f.Name == t.place.Format {
				t.Format = f
			}
		}
	}
	if t.Format == nil || t.Format.Name != t.place.Format { // other rules may find more in the same lines
		t.place = place{}
		return nil
	}
	t.recognise("")
	t.reader.Recall(t.place.Memory)
	t.Date = time.Time{} // that was of the first file
	return nil
}

// save writes the place down, at most once a second unless it must. A place that
// is lost costs only a resend.
func (t *tail) save(must bool) error {
	if !t.unsaved || !must && time.Since(t.saved) < saveInterval {
		return nil
	}
	if t.reader != nil {
		t.place.Format, t.place.Memory = t.Format.Name, t.reader.Memory()
	}
	encoded, err := json.Marshal(t.place)
	if err == nil {
		draft := t.placeFile + ".new"
		err = errors.Join(os.MkdirAll(filepath.Dir(draft), 0o700), os.WriteFile(draft, encoded, 0o600))
		if err == nil {
			err = os.Rename(draft, t.placeFile)
		}
	}
	if err != nil {
		return fmt.Errorf("its place cannot be kept (choose a folder with --data): %w", err)
	}
	t.saved, t.unsaved = time.Now(), false
	return nil
}
