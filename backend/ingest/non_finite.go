package ingest

import (
	"regexp"
	"strings"
)

// stringOrNonFinite matches a JSON string, so as to pass over it, or a value that is
// NaN or an infinity as C#, Python, Godot and C print them.
var stringOrNonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[:,\[]\s*[-+]?(?:(?i:nan(?:\(ind\))?|inf(?:inity)?)|∞)`)

// NullNonFinite puts null in place of each NaN and infinity in a text. JSON has no
// such numbers, but many of its writers print them all the same.
func NullNonFinite(text string) string {
	return stringOrNonFinite.ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasPrefix(found, `"`) {
			return found
		}
		return found[:1] + "null"
	})
}
