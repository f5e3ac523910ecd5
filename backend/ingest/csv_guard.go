package ingest

import (
	"strings"
	"unicode"
)

// guard puts an apostrophe before text that a spreadsheet would run as a
// formula, or that an import would take for an empty value. CSV cannot escape the
// control characters that a terminal would obey, so those are replaced.
func guard(cell string) string {
	cell = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(cell, "\r\n", "\n"))
	if needsGuard(cell) {
		return "'" + cell
	}
	return cell
}

// unguard undoes guard, and the ="007" with which other tools keep a cell as text.
func unguard(cell string) string {
	if guarded, ok := strings.CutPrefix(cell, "'"); ok && needsGuard(guarded) {
		return guarded
	}
	if quoted, ok := strings.CutPrefix(cell, `="`); ok && strings.HasSuffix(quoted, `"`) {
		return strings.TrimSuffix(quoted, `"`)
	}
	return cell
}

func needsGuard(cell string) bool {
	bare := strings.TrimLeft(cell, "'")
	return bare != "" && (strings.ContainsRune("=+-@＝＋－＠ \t\n", []rune(bare)[0]) || meansNothing("", bare))
}
