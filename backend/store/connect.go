package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"modernc.org/sqlite"
)

// waitForLocks is how long a connection waits for another process.
const waitForLocks = "busy_timeout(10000)"

// database says how to connect to a file.
type database struct {
	path, settings string
}

// reach calls use with the database of a folder. If the disk has no room even for the index of the
// write-ahead log, it tries again with that index in memory, which locks other processes out.
// SQLite has no such mode on Windows.
func reach(dir string, use func(database) error) error {
	path, err := filepath.Abs(filepath.Join(dir, DatabaseFile))
	if err != nil {
		return err
	}
	// With a size limit, the last connection to close empties the log.
	const settings = "_pragma=" + waitForLocks + "&_pragma=journal_size_limit(67108864)"
	if err = use(database{path, settings}); lacksRoomForLogIndex(err) && runtime.GOOS != "windows" {
		err = use(database{path, settings + "&vfs=unix-excl"})
	}
	return explain(err)
}

func (d database) connect(settings string, connections int) (*sql.DB, error) {
	// A file URI's path starts with a slash on Windows too: file:///C:/data.
	path := "/" + strings.TrimPrefix(filepath.ToSlash(d.path), "/")
	uri := url.URL{Scheme: "file", Path: path, RawQuery: d.settings + settings}
	db, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

// keepingLogFiles takes a connection that leaves the log's files in place when
// it closes, so that a start on a full disk needs no new room.
func keepingLogFiles(ctx context.Context, db *sql.DB) (*sql.Conn, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if err := conn.Raw(func(driver any) error {
		_, err := driver.(sqlite.FileControl).FileControlPersistWAL("main", 1)
		return err
	}); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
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
