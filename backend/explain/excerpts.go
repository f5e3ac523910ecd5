package explain

import (
	"slices"
)

// excerpts cuts long values down to the stretch in which they differ, with a little on each
// side. It gives nil if they are short enough to read whole.
func excerpts(values []string) []string {
	const longest, margin = 32, 8 // characters
	var texts [][]rune
	for _, value := range values {
		if value != "" {
			texts = append(texts, []rune(value))
		}
	}
	if !slices.ContainsFunc(texts, func(text []rune) bool { return len(text) > longest }) {
		return nil
	}
	head, tail := sharedEnds(texts)
	if !slices.ContainsFunc(texts, func(text []rune) bool { return len(text) > head }) {
		head, tail = 0, 0 // they are all alike
	}
	cut := make([]string, len(values))
	for i, value := range values {
		text := []rune(value)
		if len(text) == 0 {
			continue
		}
		from, to := max(head-margin, 0), min(len(text)-tail+margin, len(text))
		part := text[from:to]
		if len(part) > longest+margin { // the values part at its start, and meet again at its end
			part = slices.Concat(part[:longest-margin], []rune("…"), part[len(part)-2*margin:])
		}
		cut[i] = ellipsisIf(from > 0) + string(part) + ellipsisIf(to < len(text))
	}
	return cut
}

// sharedEnds counts the characters that all the texts start with, and of the rest those that they all end with.
func sharedEnds(texts [][]rune) (head, tail int) {
	first := slices.MinFunc(texts, func(a, b []rune) int { return len(a) - len(b) })
	for head < len(first) && !slices.ContainsFunc(texts, func(text []rune) bool { return text[head] != first[head] }) {
		head++
	}
	differsAtEnd := func(text []rune) bool { return text[len(text)-1-tail] != first[len(first)-1-tail] }
	for head+tail < len(first) && !slices.ContainsFunc(texts, differsAtEnd) {
		tail++
	}
	return head, tail
}

func ellipsisIf(cut bool) string {
	if cut {
		return "…"
	}
	return ""
}
