//go:build !production && !dev

package window

import "errors"

// Available reports whether this build and this machine can show a window.
func Available() bool { return false }

// Run fails, because this build has no window.
func Run(Options) error { return errors.ErrUnsupported }
