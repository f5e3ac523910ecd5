// Package links_test holds the manual's links, and the source's mentions of its pages, to what exists.
package links_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	checkout = os.DirFS("../..")

	fence       = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	code        = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	// A docs/ that follows a word and a slash is part of somebody else's address.
	mention = regexp.MustCompile(`(?m)(?:^|\./|[^\w/])(docs/[\w./-]*\w(?:#[\w-]+)?)`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	pages := filesEnding(t, ".md")
	require.Contains(t, pages, "README.md")
	for _, page := range pages {
		for _, found := range link.FindAllStringSubmatch(code.ReplaceAllString(prose(t, page), ""), -1) {
			target := found[1]
			switch {
			case strings.Contains(target, "://"):
			case strings.HasPrefix(target, "#"):
				assertExists(t, page, page+target)
			default:
				assertExists(t, page, path.Join(path.Dir(page), target))
			}
		}
	}
}

func TestPagesNamedInSourceExist(t *testing.T) {
	mentions := 0
	// The scripts in build have no extension.
	for _, file := range filesEnding(t, "", ".go", ".ts", ".svelte", ".mjs", ".js", ".cs", ".yaml", ".sh", ".md") {
		for _, found := range mention.FindAllStringSubmatch(read(t, file), -1) {
			assertExists(t, file, found[1])
			mentions++
		}
	}
	assert.Positive(t, mentions)
}

func assertExists(t *testing.T, from, target string) {
	t.Helper()
	file, anchor, _ := strings.Cut(target, "#")
	if _, err := fs.Stat(checkout, file); err != nil {
		t.Errorf("%s names %s, which does not exist", from, file)
	} else if anchor != "" && !slices.Contains(anchors(t, file), anchor) {
		t.Errorf("%s names %s, which has no heading #%s", from, file, anchor)
	}
}

// anchors names a page's headings as GitHub does.
func anchors(t *testing.T, page string) (names []string) {
	t.Helper()
	for _, found := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return names
}

// prose is a page without its blocks of code.
func prose(t *testing.T, page string) string {
	t.Helper()
	return fence.ReplaceAllString(read(t, page), "")
}

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := fs.ReadFile(checkout, file)
	require.NoError(t, err)
	return string(text)
}

// filesEnding lists the files with these extensions, leaving out what is installed, built or hidden.
func filesEnding(t *testing.T, extensions ...string) (files []string) {
	t.Helper()
	made := []string{"node_modules", "dist", "bin", "obj", "test-results"}
	require.NoError(t, fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (slices.Contains(made, entry.Name()) || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case entry.Type().IsRegular() && name != "rejoin" && slices.Contains(extensions, path.Ext(name)):
			files = append(files, name)
		}
		return nil
	}))
	return files
}
