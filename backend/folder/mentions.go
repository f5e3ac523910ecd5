package folder

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rejoin-console/rejoin/backend/store"
)

const (
	// erasedWord takes a name's place. It is plain enough to stand anywhere in YAML.
	erasedWord = "ERASED"
	// A shorter name, such as 42, is as likely to be a word that means something else.
	shortestMention = 4
)

// text is a column in which people, or alerts that quote them, may name a player.
type text struct {
	table, key, column string
	inSource           string         // an SQL condition on the source ?1
	prose              *regexp.Regexp // finds the parts that may be changed; nil for all
}

// caseProse finds a scenario's name, description and comments. The rest is about simulated players.
var caseProse = regexp.MustCompile(`(?m)^(?:name|description):(.*(?:\n(?:[ \t].*)?$)*)|(?:^|[ \t])#(.*)`)

var texts = []text{
	{"issues", "id", "cause", "source = ?1 AND reports = 0", nil},
	{"issue_notes", "key", "text", "issue IN (SELECT id FROM issues WHERE source = ?1)", nil},
	{"alerts", "id", "text", "source = ?1", nil},
	{"alerts", "id", "present", "source = ?1", nil},
	{"imports", "id", "name", "source IN (?1, '')", nil},
	{"cases", "id", "yaml", "?1 = ?1", caseProse}, // a case belongs to no source
}

// mention is one row's text, before and after a player's names are taken out.
type mention struct {
	text
	row           any
	before, after string
}

func (f *Folder) mentions(ctx context.Context, of Footprint) (found []mention, err error) {
	names := slices.DeleteFunc(slices.Clone(of.Names), func(name string) bool {
		return utf8.RuneCountInString(name) < shortestMention || isAddress(name)
	})
	// One name may be part of another, as in "Mira" and "Mira's phone".
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	for _, t := range texts {
		m := mention{text: t}
		if err := store.Each(f.Store.Reader(ctx), []any{&m.row, &m.before}, func() error {
			if m.after = t.without(m.before, names); m.after != m.before {
				found = append(found, m)
			}
			return nil
		}, "SELECT "+t.key+", "+t.column+" FROM "+t.table+" WHERE "+t.inSource, of.Source); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// eraseMentions leaves a text that somebody has changed in the meantime.
func (f *Folder) eraseMentions(ctx context.Context, of Footprint) error {
	found, err := f.mentions(ctx, of)
	if err != nil {
		return err
	}
	return f.Store.Write(ctx, func(tx *store.Tx) error {
		for _, m := range found {
			statement := "UPDATE " + m.table + " SET " + m.column + " = ? WHERE " + m.key + " = ? AND " + m.column + " = ?"
			if err := tx.Exec(statement, m.after, m.row, m.before); err != nil {
				return err
			}
		}
		return nil
	})
}

func (t text) without(whole string, names []string) string {
	if t.prose == nil {
		return withoutWords(whole, names)
	}
	for _, match := range slices.Backward(t.prose.FindAllStringSubmatchIndex(whole, -1)) {
		from, to := max(match[2], match[4]), max(match[3], match[5]) // of the one group that took part
		whole = whole[:from] + withoutWords(whole[from:to], names) + whole[to:]
	}
	return whole
}

// withoutWords replaces each name that is not part of a longer word, so that p-104 spares p-1042.
func withoutWords(s string, names []string) string {
	for _, name := range names {
		parts := strings.Split(s, name)
		first, _ := utf8.DecodeRuneInString(name)
		last, _ := utf8.DecodeLastRuneInString(name)
		var out strings.Builder
		for i, part := range parts[:len(parts)-1] {
			out.WriteString(part)
			before, _ := utf8.DecodeLastRuneInString(out.String())
			after, _ := utf8.DecodeRuneInString(parts[i+1])
			if oneWord(first, before) || oneWord(last, after) {
				out.WriteString(name)
			} else {
				out.WriteString(erasedWord)
			}
		}
		s = out.String() + parts[len(parts)-1]
	}
	return s
}

// unspaced are the scripts that put no space between a name and the next word.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai}

// oneWord reports whether a letter at the edge of a name and the letter beside it may be of one word.
func oneWord(edge, beside rune) bool {
	return (unicode.IsLetter(beside) || unicode.IsDigit(beside)) &&
		unicode.IsOneOf(unspaced, edge) == unicode.IsOneOf(unspaced, beside)
}
