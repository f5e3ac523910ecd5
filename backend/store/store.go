// Package store is the SQLite database of a data folder: its connections, its
// one writer, its migrations and its backups. Several processes may use one
// folder at once. The tables belong to the packages that query them.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
)

// DatabaseFile is the name of the database inside a data folder.
const DatabaseFile = "rejoin.db"

const (
	maxReaders = 5 // searches hold up to three, and keys must still be looked up

	// Secure delete overwrites what is deleted. The caches are small because the
	// driver gives each page twice its size, and the system caches the pages too.
	writerSettings = "&_txlock=immediate&_pragma=synchronous(FULL)&_pragma=foreign_keys(ON)" +
		"&_pragma=temp_store(MEMORY)&_pragma=cache_size(-6000)&_pragma=wal_autocheckpoint(4000)" +
		"&_pragma=secure_delete(ON)"
	readerSettings = "&_pragma=cache_size(-500)&_pragma=query_only(ON)"
)

// Store is an open database. It is safe for concurrent use.
type Store struct {
	writer  *writer
	readers *sql.DB
	queries sync.Map // the text of a query to its *sql.Stmt on the readers
}

// Open opens the database in the folder dir, creating and upgrading it as needed.
func Open(ctx context.Context, dir string, migrations ...Migration) (*Store, error) {
	s := &Store{}
	err := explain(createPrivate(filepath.Join(dir, DatabaseFile)))
	if err == nil {
		err = reach(dir, func(d database) error { return s.start(ctx, d, migrations) })
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as the data folder: %w", dir, err)
	}
	return s, nil
}

func (s *Store) start(ctx context.Context, d database, migrations []Migration) error {
	db, err := d.connect(writerSettings, 1)
	if err != nil {
		return err
	}
	if err = migrate(ctx, db, d.path, migrations); err == nil {
		s.readers, err = d.connect(readerSettings, maxReaders)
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
	// With no console running, any command finishes a scrub. If this fails, the scrub stays pending.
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
