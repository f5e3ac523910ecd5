package store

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
func explain(err error) error {
	const primaryCode = 0xff // the low byte of an extended result code
	switch code := codeOf(err); {
	case errors.Is(err, reconnect.ErrNoRoom): // explained already
		return err
	// A file size limit or a disk quota surfaces as a failed write, not as "full".
	case code == codes.SQLITE_FULL, code == codes.SQLITE_IOERR_WRITE, lacksRoomForLogIndex(err),
		errors.Is(err, syscall.ENOSPC):
		return reconnect.Errorf(reconnect.ErrNoRoom,
			"the disk is full, so nothing was stored: free some space and try again (%w)", err)
	case code&primaryCode == codes.SQLITE_BUSY:
		return reconnect.Errorf(reconnect.ErrNoRoom,
			"another program has locked %s: close it or end its transaction, then try again (%w)", DatabaseFile, err)
	case code&primaryCode == codes.SQLITE_CORRUPT, code == codes.SQLITE_NOTADB:
		return fmt.Errorf("%s is damaged or is not a Rejoin database: "+
			"move it and its -wal file away, and put a backup in its place or start afresh (%w)", DatabaseFile, err)
	default:
		return err
	}
}

// lacksRoomForLogIndex recognises a failure to make the -shm file, without which SQLite cannot even read.
func lacksRoomForLogIndex(err error) bool {
	return codeOf(err) == codes.SQLITE_IOERR_SHMSIZE || codeOf(err) == codes.SQLITE_IOERR_SHMOPEN
}

func codeOf(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code()
	}
	return codes.SQLITE_OK
}
