package cli

import (
	"os"
	"path/filepath"
)

// expandPatterns does for a name such as *.log what the shells of Windows leave to each program.
// A name that matches nothing stays, so that opening it gives the error.
func expandPatterns(names []string) (files []string) {
	for _, name := range names {
		matches, _ := filepath.Glob(name) // a malformed pattern is a plain name
		if _, err := os.Lstat(name); err == nil || len(matches) == 0 {
			matches = []string{name}
		}
		files = append(files, matches...)
	}
	return files
}
