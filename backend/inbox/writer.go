package inbox

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// A batch takes no new job after this long, which bounds how long its first job
	// waits and how long other processes are locked out.
	batchWindow = 100 * time.Millisecond
	// In a flood, this leaves some callers to prepare their next report while the disk syncs.
	batchJobs = 128
)

var errClosed = errors.New("the inbox is closed")

// writer commits the changes of many callers together, so that they share one
// sync to disk. Its queue is the callers themselves, blocked in submit.
type writer struct {
	db      *sql.DB
	jobs    chan *job
	stop    func()
	closing <-chan struct{}
	running sync.WaitGroup
}

type job struct {
	change func(*transaction) error
	// A bare job has no savepoint, which costs more than a small change. If it
	// fails, its whole batch does.
	bare bool
	err  error
	done chan struct{}
}

func startWriter(db *sql.DB) *writer {
	open, stop := context.WithCancel(context.Background())
	w := &writer{db: db, jobs: make(chan *job), stop: stop, closing: open.Done()}
	w.running.Go(w.run)
	return w
}

func (w *writer) close() error {
	w.stop()
	w.running.Wait()
	return w.db.Close()
}

// submit gives up only while the job is still waiting. Once it has begun, the
// caller is told how it ended.
func (w *writer) submit(ctx context.Context, j *job) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	j.done = make(chan struct{})
	select {
	case w.jobs <- j:
		<-j.done
		return j.err
	case <-w.closing:
		return errClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *writer) run() {
	for {
		select {
		case first := <-w.jobs:
			batch, err := w.commit(first)
			for _, j := range batch {
				if err != nil {
					j.err = err
				}
				close(j.done)
			}
		case <-w.closing:
			return
		}
	}
}

// commit runs first, and the jobs that are waiting behind it, in one transaction.
func (w *writer) commit(first *job) ([]*job, error) {
	batch := []*job{first}
	tx, err := w.db.BeginTx(context.Background(), nil)
	if err != nil {
		// The others have waited for the same lock, and would each wait again in turn.
		deadline := time.Now().Add(batchWindow)
		for next := w.waiting(deadline); next != nil; next = w.waiting(deadline) {
			batch = append(batch, next)
		}
		return batch, err
	}
	defer tx.Rollback() //nolint:errcheck // a no-op after Commit
	shared := newTransaction(tx)

	for deadline := time.Now().Add(batchWindow); ; {
		if err := batch[len(batch)-1].isolate(shared); err != nil {
			return batch, err
		}
		var next *job
		if len(batch) < batchJobs {
			next = w.waiting(deadline)
		}
		if next == nil {
			return batch, shared.commit()
		}
		batch = append(batch, next)
	}
}

// alone gives a large change a transaction of its own. In a shared one, SQLite
// would hold in memory a copy of every page that it touches, in case it fails.
func (w *writer) alone(ctx context.Context, change func(*transaction) error) error {
	tx, err := w.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // a no-op after Commit
	own := newTransaction(tx)
	if err := change(own); err != nil {
		return err
	}
	return own.commit()
}

func (w *writer) waiting(deadline time.Time) *job {
	if time.Now().After(deadline) {
		return nil
	}
	select {
	case j := <-w.jobs:
		return j
	default:
		return nil
	}
}

// isolate undoes a failed job without harming its batch. It returns an error
// only if the whole transaction is lost, as it is when the disk fills.
func (j *job) isolate(tx *transaction) error {
	if j.bare {
		return j.apply(tx)
	}
	if err := tx.savepoint(); err != nil {
		return err
	}
	if j.err = j.apply(tx); j.err != nil {
		if err := tx.goBack(); err != nil {
			return j.err // SQLite has rolled everything back, and this is why
		}
	}
	return tx.exec("RELEASE job")
}

// apply keeps a panic with the caller whose change it was, as net/http would have.
func (j *job) apply(tx *transaction) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a write panicked: %v", cause)
		}
	}()
	return j.change(tx)
}
