package follow

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// openLog leaves the server free to rename or delete the file, which os.Open would forbid.
func openLog(path string) (*os.File, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
}

// isLocked reports whether another program has a file to itself, as a logger may while it writes or rotates.
func isLocked(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}
