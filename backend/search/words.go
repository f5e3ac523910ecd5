package search

import (
	"strconv"
	"strings"
	"unicode"
)

// word is one space-separated part of a search: [-][name:]value[,value...].
type word struct {
	start, end int // in the search text
	negated    bool
	name       string
	values     []Value
	unclosed   bool // it ends inside a quotation
}

// splitWords never fails, so that completion can read a search that is half typed.
func splitWords(text string) []word {
	var words []word
	for at := 0; ; {
		skip := strings.IndexFunc(text[at:], func(r rune) bool { return !unicode.IsSpace(r) })
		if skip < 0 {
			return words
		}
		w := readWord(text, at+skip)
		words, at = append(words, w), w.end
	}
}

func readWord(text string, start int) word {
	w := word{start: start, end: len(text)}
	var current Value
	var letters strings.Builder
	take := func() Value {
		v := current
		v.Text, current = letters.String(), Value{}
		letters.Reset()
		return v
	}
	var escaped bool
scan:
	for i, r := range text[start:] {
		switch {
		case escaped:
			letters.WriteRune(r)
			escaped = false
		case w.unclosed && r == '\\':
			escaped = true
		case r == '"':
			w.unclosed, current.quoted = !w.unclosed, true
		case w.unclosed:
			letters.WriteRune(r)
		case unicode.IsSpace(r):
			w.end = start + i
			break scan
		case i == 0 && r == '-':
			w.negated = true
		case r == ':' && w.name == "" && letters.Len() > 0:
			w.name = take().Text
		case r == ',' && w.name != "":
			w.values = append(w.values, take())
		case r == '*':
			current.Prefix = true
		default:
			if current.Prefix { // the star was not at the end after all
				letters.WriteByte('*')
				current.Prefix = false
			}
			letters.WriteRune(r)
		}
	}
	w.values = append(w.values, take())
	return w
}

// quote spells text so that a search reads it back as one plain value or name.
func quote(text string) string {
	_, notNumber := strconv.ParseFloat(text, 64)
	special := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`",:*<>`, r) }
	if notNumber == nil || !strings.ContainsFunc(text, special) && !strings.Contains(text, "..") && !strings.HasPrefix(text, "-") {
		return text
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}
