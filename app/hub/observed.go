package hub

import (
	"log/slog"
	"sync"

	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// maxObserved is hours of a busy tap's events.
const maxObserved = 32 << 20

// observed holds the events of a tap or the simulation until they are on disk.
// Those cannot be told to wait, as a game server can.
type observed struct {
	mu    sync.Mutex
	batch journal.Batch
	lost  int
}

func (o *observed) add(batch journal.Batch, events int, packErr error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if packErr == nil && len(o.batch)+len(batch) <= maxObserved {
		o.batch = append(o.batch, batch...)
		return
	}
	if o.lost == 0 {
		slog.Error("losing events that cannot be stored", "waiting_bytes", len(o.batch), "error", packErr)
	}
	o.lost += events
}

func (o *observed) waiting() journal.Batch {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.batch
}

// store hands the events to write, and keeps them if that fails. It and forget may not run at once.
func (o *observed) store(write func(journal.Batch) error) error {
	batch := o.waiting()
	if len(batch) == 0 {
		return nil
	}
	if err := write(batch); err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.batch = append(journal.Batch(nil), o.batch[len(batch):]...)
	return nil
}

func (o *observed) forget(who reconnect.Identity) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.batch = o.batch.Without(who)
}

func (o *observed) figures() (bytes, lost int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.batch), o.lost
}
