package inbox

import (
	"strings"
	"unicode"
)

// asWords is a message as FTS5 is given it. In the scripts that put no spaces
// between words each character becomes a word, so that any run of them is a phrase.
func asWords(message string) string {
	if !strings.ContainsFunc(message, isUnspaced) {
		return message
	}
	var words strings.Builder
	for _, r := range message {
		if isUnspaced(r) {
			words.WriteString(" " + string(r) + " ")
		} else {
			words.WriteRune(r)
		}
	}
	return words.String()
}

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// asPhrase quotes text, so that FTS5 obeys no operator in it.
func asPhrase(text string) string {
	return `"` + strings.Map(func(r rune) rune {
		if r == '"' || unicode.IsControl(r) {
			return ' '
		}
		return r
	}, asWords(text)) + `"`
}
