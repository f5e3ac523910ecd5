// Package terminal prints for people and scripts. Text that came from a player
// goes through Text or JSON, so it cannot move the cursor or forge a line.
package terminal

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// Text makes s safe to print on one line by spelling out control characters.
func Text(s string) string {
	return escapeControls(strings.ToValidUTF8(s, "\uFFFD"), func(r rune) string {
		return strings.Trim(strconv.QuoteRuneToASCII(r), "'")
	})
}

// Lines is Text for a message of several lines. The later ones are indented, so
// that none can pass for a message of its own.
func Lines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Text(line)
	}
	return strings.Join(lines, "\n  ")
}

// JSON prints value on one line.
func JSON(w io.Writer, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	// JSON allows DEL and the C1 controls unescaped, and terminals obey them.
	_, err = fmt.Fprintln(w, escapeControls(string(encoded), func(r rune) string {
		return fmt.Sprintf(`\u%04x`, r)
	}))
	return err
}

func escapeControls(s string, escape func(rune) string) string {
	if !strings.ContainsFunc(s, isControl) {
		return s
	}
	var safe strings.Builder
	for _, r := range s {
		if isControl(r) {
			safe.WriteString(escape(r))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}
