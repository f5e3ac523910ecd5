package follow

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// rotatedFile is a file beside a log that may once have been it.
type rotatedFile struct {
	*os.File
	written time.Time
	named   bool // as rotation names the log's files, and so not another server's
}

// rotatedSince opens the files beside a log that have been written to since a time, oldest first.
func rotatedSince(path string, since time.Time) (files []rotatedFile) {
	folder, base := filepath.Split(path)
	stem := regexp.QuoteMeta(strings.TrimSuffix(base, filepath.Ext(base)))
	const date = `\d{4}[-_.]?\d\d[-_.]?\d\d`
	names := `^` + regexp.QuoteMeta(base) + `[-._]\d|^` + stem + `[-._](backup-)?` + date
	if base == "latest.log" {
		names += `|^` + date
	}
	rotatedName := regexp.MustCompile(names)
	entries, _ := os.ReadDir(cmp.Or(folder, ".")) // with no listing, there is only the open file to go by
	for _, entry := range entries {
		info, err := entry.Info()
		// Some tools that compress a file keep its time only to the second.
		if err != nil || !info.Mode().IsRegular() || entry.Name() == base || info.ModTime().Before(since.Truncate(time.Second)) {
			continue
		}
		if file, err := openLog(filepath.Join(folder, entry.Name())); err == nil {
			files = append(files, rotatedFile{file, info.ModTime(), rotatedName.MatchString(entry.Name())})
		}
	}
	slices.SortFunc(files, func(a, b rotatedFile) int {
		return cmp.Or(a.written.Compare(b.written), strings.Compare(b.Name(), a.Name())) // .2 is older than .1
	})
	return files
}

// findAmong gives the file that the place is in, if there is one, and those that came after it.
func (p *place) findAmong(held *os.File, rotated []rotatedFile) (old *os.File, later []*os.File) {
	if p.Offset > 0 && held != nil && p.after(held) != nil {
		old = held
	}
	for _, file := range rotated {
		switch {
		case p.Offset > 0 && p.after(file.File) != nil:
			old, later = cmp.Or(old, file.File), nil
		case file.named && !file.written.Before(p.Written):
			later = append(later, file.File)
		}
	}
	return old, later
}

func closeAll(files []rotatedFile) {
	for _, file := range files {
		file.Close()
	}
}
