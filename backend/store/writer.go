package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"
)

// batchWindow is how long a batch takes new jobs. It bounds how long the first
// job waits, and how long other processes are locked out.
const batchWindow = 100 * time.Millisecond

var errClosed = errors.New("the database is closed")

// writer commits the changes of many callers together, so that they share one
// sync to disk. Its queue is the callers themselves, blocked in submit.
type writer struct {
	db      *sql.DB
	jobs    chan *job
	stop    func()
	closing <-chan struct{}
	running sync.WaitGroup

	mu   sync.Mutex // held for a batch, or for a checkpoint between two batches
	conn *sql.Conn
	tx   *Tx
}

type job struct {
	change func(*Tx) error
	err    error
	done   chan struct{}
}

func startWriter(ctx context.Context, db *sql.DB) (*writer, error) {
	conn, err := keepingLogFiles(ctx, db)
	if err != nil {
		return nil, err
	}
	open, stop := context.WithCancel(context.Background())
	w := &writer{db: db, conn: conn, tx: newTx(conn), jobs: make(chan *job), stop: stop, closing: open.Done()}
	w.running.Go(w.run)
	return w, nil
}

func (w *writer) close() error {
	w.stop()
	w.running.Wait()
	for _, statement := range w.tx.statements {
		statement.Close()
	}
	return errors.Join(w.conn.Close(), w.db.Close())
}

// submit gives up only while the job is still waiting. Once it has begun, the
// caller is told how it ended.
func (w *writer) submit(ctx context.Context, change func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	j := &job{change: change, done: make(chan struct{})}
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
func (w *writer) commit(first *job) (batch []*job, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	batch = []*job{first}
	// An immediate transaction waits for another process up front. A deferred one would fail midway.
	if err := w.tx.control("BEGIN IMMEDIATE"); err != nil {
		// The others have waited for the same lock, and would each wait again in turn.
		deadline := time.Now().Add(batchWindow)
		for next := w.waiting(deadline); next != nil; next = w.waiting(deadline) {
			batch = append(batch, next)
		}
		return batch, err
	}
	// The first job needs no savepoint: if it fails, the transaction holds nothing else.
	deadline := time.Now().Add(batchWindow)
	for err = first.apply(w.tx); err == nil; {
		next := w.waiting(deadline)
		if next == nil {
			err = w.tx.control("COMMIT")
			break
		}
		batch = append(batch, next)
		err = next.isolate(w.tx)
	}
	if err != nil {
		_ = w.tx.control("ROLLBACK") // it fails if SQLite has rolled back already
	}
	return batch, err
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
func (j *job) isolate(tx *Tx) error {
	if err := tx.control("SAVEPOINT job"); err != nil {
		return err
	}
	if j.err = j.apply(tx); j.err != nil && tx.control("ROLLBACK TO job") != nil {
		return j.err
	}
	return tx.control("RELEASE job")
}

// apply turns a panic into an error for the caller whose change it was.
func (j *job) apply(tx *Tx) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a write panicked: %v", cause)
		}
	}()
	if err := j.change(tx); err != nil {
		return err
	}
	return tx.failure
}
