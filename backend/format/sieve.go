package format

import (
	"bytes"
	"slices"
)

// A shorter text would be in most lines, and so keep none out.
const shortestClue = 6

// findClues lists some texts of which every line that matters has one. It is nil if there are no such texts.
func (f *Format) findClues() (clues [][]byte) {
	if f.Dateless() || f.readsEvents {
		return nil
	}
	// Colours and JSON's escapes may stand in the middle of any text.
	clues = [][]byte{[]byte(marker), []byte("\x1b"), []byte(`\`)}
	for _, rule := range f.Rules {
		if rule.From != "" || rule.Ignore {
			continue
		}
		if rule.match == nil || rule.match[0].literal == "" {
			return nil
		}
		// Rules often start alike, and one search then serves them all.
		literal := []byte(rule.match[0].literal)
		if i := slices.IndexFunc(clues, func(clue []byte) bool { return sharedStart(clue, literal) >= shortestClue }); i >= 0 {
			clues[i] = clues[i][:sharedStart(clues[i], literal)]
		} else {
			clues = append(clues, literal)
		}
	}
	return clues
}

func sharedStart(a, b []byte) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// MayMatter is a quick test before Match. If it is false, a Reader would make nothing of the line.
func (f *Format) MayMatter(line []byte) bool {
	return f.clues == nil || slices.ContainsFunc(f.clues, func(clue []byte) bool { return bytes.Contains(line, clue) })
}
