package inbox

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// maxFiling leaves some senders in a flood to prepare their next report while the disk syncs.
const maxFiling = 128

// filing is reports that wait for the writer together, and are stored by one
// write. A write each would cost a third more, in savepoints and checks of the quota.
type filing struct {
	records  []*record
	refusals []error // for each record
	err      error   // for them all
	done     chan struct{}
}

// filingQueue holds the filing that a new report can still join.
type filingQueue struct {
	mu   sync.Mutex
	open *filing
}

// file returns once a record is on disk.
func (in *Inbox) file(ctx context.Context, r *record) error {
	f, place := in.filings.join(r)
	if place == 0 { // the first writes for all, so it may not give up
		f.err = in.write(context.WithoutCancel(ctx), func(e *edit) error {
			in.filings.close(f)
			return f.store(e)
		})
		in.filings.close(f) // in case the write never began
		close(f.done)
	}
	<-f.done
	return cmp.Or(f.err, f.refusals[place])
}

func (f *filing) store(e *edit) error {
	for i, r := range f.records {
		_, err := e.insert(r)
		if errors.Is(err, reconnect.ErrNoRoom) || errors.Is(err, reconnect.ErrNotFound) {
			f.refusals[i] = err
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (q *filingQueue) join(r *record) (f *filing, place int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open == nil || len(q.open.records) == maxFiling {
		q.open = &filing{done: make(chan struct{})}
	}
	f = q.open
	f.records, f.refusals = append(f.records, r), append(f.refusals, nil)
	return f, len(f.records) - 1
}

func (q *filingQueue) close(f *filing) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open == f {
		q.open = nil
	}
}
