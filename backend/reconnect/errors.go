package reconnect

import (
	"errors"
	"fmt"
)

// The kinds of error that a caller can act on. The API turns each into a status
// and the commands into an exit code; any other error is Rejoin's own failure.
var (
	ErrInvalid  = errors.New("invalid")
	ErrNotFound = errors.New("not found")
	ErrConflict = errors.New("conflict")  // valid, but not in the present state
	ErrTooLarge = errors.New("too large") // past a stated limit
	ErrNoRoom   = errors.New("no room")   // a full disk or quota; worth retrying later
	ErrBusy     = errors.New("busy")      // worth retrying soon
)

// Errorf makes an error of a kind. Its text is the message alone, written for
// the person who will read it.
func Errorf(kind error, format string, args ...any) error {
	return kindError{kind: kind, message: fmt.Errorf(format, args...)}
}

type kindError struct{ kind, message error }

func (e kindError) Error() string   { return e.message.Error() }
func (e kindError) Unwrap() []error { return []error{e.kind, e.message} }
