package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// Migration is a step of the schema that needs Go. It shares its numbering with the files in migrations.
type Migration struct {
	Version int64
	Up      func(*Tx) error
}

func (m Migration) forGoose() *goose.Migration {
	up := func(_ context.Context, tx *sql.Tx) error { return (&job{change: m.Up}).apply(newTx(tx)) }
	return goose.NewGoMigration(m.Version, &goose.GoFunc{RunTx: up}, nil)
}

// migrate brings the schema up to date, one process at a time.
func migrate(ctx context.Context, db *sql.DB, path string, inGo []Migration) error {
	lock := flock.New(path + "-upgrade")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()

	// The page size takes effect only in a new file, and only if it is set first.
	if _, err := db.ExecContext(ctx, "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	files, err := fs.Sub(migrationFiles, "migrations")
	if err != nil {
		return err
	}
	var options []goose.ProviderOption
	for _, migration := range inGo {
		options = append(options, goose.WithGoMigrations(migration.forGoose()))
	}
	migrations, err := goose.NewProvider(goose.DialectSQLite3, db, files, options...)
	if err != nil {
		return err
	}
	stored, known, err := migrations.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return reconnect.Errorf(reconnect.ErrConflict,
			"it was written by a newer Rejoin (schema %d, and this one knows up to %d): "+
				"upgrade Rejoin, or choose another folder with --data", stored, known)
	}
	if _, err = migrations.Up(ctx); err != nil {
		return fmt.Errorf("cannot upgrade the database: %w", err)
	}
	return nil
}
