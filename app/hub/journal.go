package hub

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// A checkpoint costs in proportion to the players, and a replay to the events
// since, so one is due after a number of events for each player.
const (
	checkpointEvents    = 20_000
	checkpointPerPlayer = 10
	checkpointInterval  = 5 * time.Minute
)

// journalState is how far a source's journal has run ahead of its checkpoint.
type journalState struct {
	last   int64 // the newest batch; 0 if the checkpoint covers them all
	events int
	since  time.Time
}

// aligner is a tap that names its players as their server does.
type aligner interface {
	Align([]reconnect.Event) []reconnect.Event
}

// Receive takes a game server's events, and returns once they are on disk.
func (s *Source) Receive(ctx context.Context, events []reconnect.Event) error {
	if tap, ok := s.Target().(aligner); ok {
		events = tap.Align(events)
	}
	if len(events) == 0 {
		return nil
	}
	// Observing comes first, so that any checkpoint covers every numbered batch.
	// If the write then fails, the sender's retry is a harmless repeat.
	s.observe(activity.ByEvents, events)
	return s.appendToJournal(ctx, events)
}

// journalTapped keeps a tap's events beside its server's. A replay without them
// would revise the stored reports down to the server's account.
func (s *Source) journalTapped(ctx context.Context) error {
	s.mu.Lock()
	events := s.tapped
	s.tapped = nil
	s.mu.Unlock()
	if len(events) == 0 {
		return nil
	}
	return s.appendToJournal(ctx, events)
}

func (s *Source) appendToJournal(ctx context.Context, events []reconnect.Event) error {
	seq, err := s.data.Journal.Append(ctx, s.Name, events)
	if err != nil {
		return err
	}
	count := len(events)
	s.mu.leave(0, func() { s.journal.add(seq, count) })
	return nil
}

func (j *journalState) add(seq int64, events int) {
	if j.last == 0 {
		j.since = time.Now()
	}
	j.last, j.events = max(j.last, seq), j.events+events
}

// takeCheckpoint needs s.mu, and a watcher that has just been drained. It gives
// nil unless one is due.
func (s *Source) takeCheckpoint(closing bool) (*journal.Checkpoint, error) {
	long := s.journal.events >= checkpointEvents+checkpointPerPlayer*s.watcher.Size()
	if due := closing || long || time.Since(s.journal.since) >= checkpointInterval; s.journal.last == 0 || !due {
		return nil, nil
	}
	checkpoint, err := journal.NewCheckpoint(s.watcher, s.journal.last)
	if err != nil {
		return nil, err
	}
	s.journal = journalState{}
	return &checkpoint, nil
}

// Recover takes up each source where the last console left it, and stores the
// captures that it had not got to. A failure leaves the other sources in use.
func (h *Hub) Recover(ctx context.Context) {
	names, err := h.data.Journal.JournaledSources(ctx)
	for _, name := range names {
		_, failure := h.Source(ctx, name)
		err = errors.Join(err, failure)
	}
	if err = errors.Join(err, h.Flush(ctx)); err != nil {
		slog.Error("cannot replay the journal of events", "error", err)
	}
}

// Close stores every capture, and leaves the next start nothing to replay.
func (h *Hub) Close() error {
	return h.flush(context.Background(), true)
}

// Forget drops a player from the live view of one source, or of all if none is named.
func (h *Hub) Forget(source, player string) {
	for _, s := range h.Sources() {
		if source == "" || source == s.Name {
			s.mu.Lock()
			s.watcher.Forget(player)
			s.tapped = slices.DeleteFunc(s.tapped, func(e reconnect.Event) bool { return e.Player == player })
			s.mu.Unlock()
		}
	}
}
