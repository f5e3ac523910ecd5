// Package inbox keeps everything that outlives the process, in one SQLite
// database: sources, reports, issues, and the settings of each. Several
// processes may use one folder at once.
package inbox

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"
	_ "modernc.org/sqlite" // the database/sql driver
)

// DatabaseFile is the name of the database inside a data folder.
const DatabaseFile = "rejoin.db"

const (
	maxReaders = maxScans + 3 // one search waits with its snapshot, and keys must still be looked up

	// An immediate transaction waits for another process up front, where a deferred
	// one would fail midway. Secure delete overwrites what is erased. The caches
	// are small because the driver gives each page twice its size, and the system has them too.
	writerSettings = "_txlock=immediate&_pragma=busy_timeout(10000)" +
		"&_pragma=synchronous(FULL)&_pragma=foreign_keys(ON)" +
		"&_pragma=temp_store(MEMORY)&_pragma=cache_size(-6000)&_pragma=wal_autocheckpoint(4000)" +
		"&_pragma=journal_size_limit(67108864)&_pragma=secure_delete(ON)"
	readerSettings = "_pragma=busy_timeout(10000)&_pragma=cache_size(-500)&_pragma=query_only(ON)"
)

// Inbox is an open data folder. It is safe for concurrent use.
type Inbox struct {
	path    string
	readers *sql.DB
	writer  *writer
	codec   codec
	index   sharedIndex
	sources sync.Map // name to SourceSettings, which every arriving report needs
	leases  sync.Map // the hash of a key to its lease
}

// Open opens the data folder dir, creating and upgrading it as needed.
func Open(ctx context.Context, dir string) (*Inbox, error) {
	path, err := filepath.Abs(filepath.Join(dir, DatabaseFile))
	if err != nil {
		return nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, explain(path, fmt.Errorf("cannot use %s as the data folder: %w", dir, err))
	}
	codec, err := newCodec()
	if err != nil {
		return nil, err
	}
	writes, err := connect(path, writerSettings, 1)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, writes, path); err != nil {
		return nil, errors.Join(explain(path, err), writes.Close())
	}
	readers, err := connect(path, readerSettings, maxReaders)
	if err != nil {
		return nil, errors.Join(err, writes.Close())
	}
	return &Inbox{
		path: path, readers: readers, writer: startWriter(writes), codec: codec,
		index: sharedIndex{scans: semaphore.NewWeighted(maxScans)},
	}, nil
}

// Close finishes the writes under way and closes the database.
func (in *Inbox) Close() error {
	return errors.Join(in.readers.Close(), in.writer.close())
}

// write runs change in a transaction and returns once that is on disk. If change
// fails, nothing it did is kept. It must not call write itself, and should be
// quick: every other write waits for it. Its statements take no caller's context,
// because cancelling one would roll back the other callers' changes too.
func (in *Inbox) write(ctx context.Context, change func(tx *sql.Tx) error) error {
	return in.transact(ctx, func(t *transaction) error { return change(t.tx) })
}

// transact is write for changes that repeat their statements.
func (in *Inbox) transact(ctx context.Context, change func(*transaction) error) error {
	return explain(in.path, in.writer.submit(ctx, &job{change: change}))
}

// createPrivate makes the folder and the database file for their owner alone.
// SQLite gives its journal files the permissions of the database.
func createPrivate(path string) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// A folder that holds other things, such as /tmp, is not Rejoin's to lock up.
	if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 {
		if err := os.Chmod(dir, 0o700); err != nil {
			return err
		}
	}
	// An existing file is never opened here: closing it would release the POSIX
	// locks that SQLite holds on it elsewhere in this process.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, os.ErrExist) {
		return os.Chmod(path, 0o600)
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func connect(path, settings string, connections int) (*sql.DB, error) {
	// A file URI's path starts with a slash on Windows too: file:///C:/data.
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings}
	db, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}
