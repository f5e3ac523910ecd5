//go:build !windows

package follow

import "os"

func openLog(path string) (*os.File, error) { return os.Open(path) }

func isLocked(error) bool { return false }
