// Package store is the SQLite database of a data folder: its connections, its
// one writer, its migrations and its backups. Several processes may use one
// folder at once. The tables belong to the packages that query them.
package store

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

	_ "modernc.org/sqlite" // the database/sql driver
)

// DatabaseFile is the name of the database inside a data folder.
const DatabaseFile = "rejoin.db"

const (
	maxReaders = 5 // searches hold up to three, and keys must still be looked up

	// waitForLocks is how long a connection waits for another process.
	waitForLocks = "busy_timeout(10000)"

	// Secure delete overwrites what is deleted. The caches are small because the
	// driver gives each page twice its size, and the system caches the pages too.
	writerSettings = "&_txlock=immediate&_pragma=synchronous(FULL)&_pragma=foreign_keys(ON)" +
		"&_pragma=temp_store(MEMORY)&_pragma=cache_size(-6000)&_pragma=wal_autocheckpoint(4000)" +
		"&_pragma=journal_size_limit(67108864)&_pragma=secure_delete(ON)"
	readerSettings = "&_pragma=cache_size(-500)&_pragma=query_only(ON)"

	// exclusive keeps the index of the write-ahead log in memory and not in a
	// file, which locks other processes out.
	exclusive = "&vfs=unix-excl"
)

// Store is an open database. It is safe for concurrent use.
type Store struct {
	path     string
	settings string // of every connection
	writer   *writer
	readers  *sql.DB
	queries  sync.Map // the text of a query to its *sql.Stmt on the readers
}

// Open opens the database in the folder dir, creating and upgrading it as needed.
func Open(ctx context.Context, dir string, migrations ...Migration) (*Store, error) {
	path, err := filepath.Abs(filepath.Join(dir, DatabaseFile))
	if err != nil {
		return nil, err
	}
	s := &Store{path: path, settings: "_pragma=" + waitForLocks}
	if err = createPrivate(path); err == nil {
		err = s.start(ctx, migrations)
	}
	if lacksRoomForLogIndex(err) {
		s.settings += exclusive
		err = s.start(ctx, migrations)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as the data folder: %w", dir, explain(err))
	}
	return s, nil
}

func (s *Store) start(ctx context.Context, migrations []Migration) error {
	db, err := s.connect(writerSettings, 1)
	if err != nil {
		return err
	}
	if err = migrate(ctx, db, s.path, migrations); err == nil {
		s.readers, err = s.connect(readerSettings, maxReaders)
	}
	if err == nil {
		s.writer, err = startWriter(ctx, db)
	}
	if err != nil {
		return errors.Join(err, db.Close())
	}
	return nil
}

// Close finishes the writes under way and closes the database.
func (s *Store) Close() error {
	// This process may be the reader that a scrub was waiting for. If it fails, it stays pending.
	_, _ = s.FinishScrub(context.Background())
	return errors.Join(s.readers.Close(), s.writer.close())
}

// Write runs change once, in a transaction, and returns when that is on disk. If
// change fails or panics, nothing that it did is kept. It must not call Write, and
// should be quick, because every other write waits for it.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	return explain(s.writer.submit(ctx, change))
}

// Exec is Write for a change of one statement.
func (s *Store) Exec(ctx context.Context, query string, args ...any) error {
	return s.Write(ctx, func(tx *Tx) error { return tx.Exec(query, args...) })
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

func (s *Store) connect(settings string, connections int) (*sql.DB, error) {
	// A file URI's path starts with a slash on Windows too: file:///C:/data.
	path := "/" + strings.TrimPrefix(filepath.ToSlash(s.path), "/")
	uri := url.URL{Scheme: "file", Path: path, RawQuery: s.settings + settings}
	db, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}
