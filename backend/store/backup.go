package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Backup writes a consistent copy of the database to a new file, while reports
// go on arriving. The file appears only when it is whole and on disk.
func (s *Store) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return reconnect.Errorf(reconnect.ErrInvalid, "%s already exists: choose a new name for the backup", path)
	}
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-*")
	if err != nil {
		return reconnect.Errorf(reconnect.ErrInvalid, "cannot write a backup to %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(partial.Name())
	defer partial.Close()

	// The readers may not write, even to another file, and the writer must stay free.
	db, err := s.connect("", 1)
	if err != nil {
		return err
	}
	defer db.Close()
	target, err := filepath.Abs(partial.Name()) // so that SQLite cannot take it for a URI
	if err != nil {
		return err
	}
	if _, err := db.ExecContext(ctx, "VACUUM INTO ?", target); err != nil {
		return explain(err)
	}
	if err := errors.Join(partial.Sync(), partial.Close()); err != nil {
		return explain(err)
	}
	return os.Rename(partial.Name(), path)
}
