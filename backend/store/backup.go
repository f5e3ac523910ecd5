package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Backup writes a consistent copy of the database in the folder dir to a new file, while
// others go on writing. It does not upgrade the database, and needs no room beside it.
// The file appears only when it is whole and on disk.
func Backup(ctx context.Context, dir, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return reconnect.Errorf(reconnect.ErrInvalid, "%s already exists: choose a new name for the backup", path)
	}
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-*")
	if err != nil {
		return reconnect.Errorf(reconnect.ErrInvalid, "cannot write a backup to %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(partial.Name())
	defer partial.Close()

	target, err := filepath.Abs(partial.Name()) // so that SQLite cannot take it for a URI
	if err != nil {
		return err
	}
	if err := reach(dir, func(from database) error { return from.copyTo(ctx, target) }); err != nil {
		return err
	}
	if err := errors.Join(partial.Sync(), partial.Close()); err != nil {
		return explain(err)
	}
	return os.Rename(partial.Name(), path)
}

func (d database) copyTo(ctx context.Context, path string) error {
	db, err := d.connect("", 1)
	if err != nil {
		return err
	}
	defer db.Close()
	conn, err := keepingLogFiles(ctx, db)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.ExecContext(ctx, "VACUUM INTO ?", path)
	return err
}
