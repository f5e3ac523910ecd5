package journal

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/rejoin-console/rejoin/backend/store"
)

// aside is a batch or a page that cannot be used. It is kept apart as it was
// found, so that it neither stops its source nor is tried again at every start.
type aside struct {
	player string // empty for a batch
	body   []byte
	cause  error
}

func (a aside) store(tx *store.Tx, source string) error {
	slog.Error("some events do not count", "source", source, "error", a.cause)
	return tx.Exec("INSERT INTO set_aside VALUES (?, ?, ?, ?, coalesce(?, x''))",
		source, a.player, time.Now().UnixMilli(), a.cause.Error(), a.body)
}

var (
	errDamaged = errors.New("stored events are damaged")
	errPanic   = errors.New("reading events panicked") // marks what guard has caught
)

// guard turns a panic into an error.
func guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errPanic, cause)
		}
	}()
	return work()
}

// NoteLoss records that some events never reached the journal, so that SetAside tells of them too.
func (j *Journal) NoteLoss(ctx context.Context, source string, cause error) error {
	return j.db.Write(ctx, func(tx *store.Tx) error { return aside{cause: cause}.store(tx, source) })
}

// SetAside sums up the events of a source that do not count.
type SetAside struct {
	Parts  int // each is a batch, or a minute of one player's events
	LastAt time.Time
	Cause  string // of the latest
}

// SetAside gives what a source has set aside. It is zero if there is nothing.
func (j *Journal) SetAside(ctx context.Context, source string) (SetAside, error) {
	sum, _, err := store.One(j.db.Reader(ctx), func(s *SetAside) []any { return []any{&s.Parts, store.Millis(&s.LastAt), &s.Cause} },
		"SELECT count(*), max(stored_at), cause FROM set_aside WHERE source = ? GROUP BY source", source)
	return sum, err
}
