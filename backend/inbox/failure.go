package inbox

import (
	"errors"
	"fmt"
	"syscall"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// explain turns the storage failures that a person can mend into advice, and
// leaves any other error as it is.
func explain(path string, err error) error {
	const primaryCode = 0xff // the low byte of an extended result code
	var code int
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		code = failure.Code()
	}
	switch {
	// A file size limit or a disk quota surfaces as a failed write, not as "full".
	case code == codes.SQLITE_FULL, code == codes.SQLITE_IOERR_WRITE, code == codes.SQLITE_IOERR_SHMSIZE,
		errors.Is(err, syscall.ENOSPC):
		return reconnect.Errorf(reconnect.ErrNoRoom,
			"the disk is full, so nothing was stored: free some space and try again (%w)", err)
	case code&primaryCode == codes.SQLITE_BUSY:
		return reconnect.Errorf(reconnect.ErrNoRoom,
			"another program has locked %s: close it or end its transaction, then try again (%w)", DatabaseFile, err)
	case code&primaryCode == codes.SQLITE_CORRUPT, code == codes.SQLITE_NOTADB:
		return fmt.Errorf(
			"%s is damaged or is not a Rejoin database: move it and its -wal file away, and put a backup in its place or start afresh (%w)", path, err)
	default:
		return err
	}
}
