package logs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/format"
)

const (
	examplesKept = 3
	maxKinds     = 20_000
	// Lines are of one kind if they agree in this many words, numbers aside.
	kindWords = 4
)

// Survey shows a format's author which lines each rule matched, and which none did.
type Survey struct {
	ByRule   map[*format.Rule]*Kind
	Printed  Kind
	NoPrefix Kind // lines that lack the format's prefix, such as those of a stack trace

	unmatched map[string]*Kind
}

// Kind is some lines that are alike.
type Kind struct {
	Lines    int
	Examples []Example // the first few
}

// Example is a line, with what looks like a secret blanked.
type Example struct {
	Line int
	Text string
}

// NewSurvey starts with no lines.
func NewSurvey() *Survey {
	return &Survey{ByRule: map[*format.Rule]*Kind{}, unmatched: map[string]*Kind{}}
}

func (s *Survey) note(f *format.Format, line line) {
	message, hasPrefix := f.Message(line.text)
	switch m := line.match; {
	case m != nil && m.Rule != nil:
		kindIn(s.ByRule, m.Rule).add(line)
	case m != nil && m.Printed:
		s.Printed.add(line)
	case strings.TrimSpace(line.text) == "":
	case !hasPrefix:
		s.NoPrefix.add(line)
	default:
		if len(s.unmatched) >= maxKinds { // the commonest kinds come back, and the rare ones are not wanted
			least := s.Unmatched(maxKinds / 2)[maxKinds/2-1].Lines
			maps.DeleteFunc(s.unmatched, func(_ string, kind *Kind) bool { return kind.Lines <= least })
		}
		kindIn(s.unmatched, gist(message)).add(line)
	}
}

func kindIn[Key comparable](kinds map[Key]*Kind, key Key) *Kind {
	if kinds[key] == nil {
		kinds[key] = &Kind{}
	}
	return kinds[key]
}

func (k *Kind) add(line line) {
	if k.Lines++; len(k.Examples) < examplesKept {
		k.Examples = append(k.Examples, Example{line.number, fmt.Sprintf("%.400s", format.WithoutSecrets(line.text))})
	}
}

// gist is a message's first words, without those that have a digit or stand in quotes.
func gist(message string) string {
	var words []string
	for word := range strings.FieldsFuncSeq(message, func(r rune) bool { return strings.ContainsRune(" \t[]=", r) }) {
		if !strings.ContainsAny(word, `0123456789'"<`) {
			if words = append(words, word); len(words) == kindWords {
				break
			}
		}
	}
	return fmt.Sprintf("%.200s", strings.Join(words, " "))
}

// Unmatched gives the commonest kinds of line that no rule matched.
func (s *Survey) Unmatched(limit int) []*Kind {
	kinds := slices.SortedFunc(maps.Values(s.unmatched), func(a, b *Kind) int {
		return cmp.Or(b.Lines-a.Lines, a.Examples[0].Line-b.Examples[0].Line)
	})
	return kinds[:min(limit, len(kinds))]
}
