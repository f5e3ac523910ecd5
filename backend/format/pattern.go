package format

import (
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/rejoin-console/rejoin/backend/ingest"
)

// pattern is a regular expression whose named groups are an event's fields.
type pattern struct {
	*regexp.Regexp
	fields []string // by group; empty for a group with no name
	// literal is the longest text that every match contains. Most lines of a log are
	// about something else, and looking for it is a hundred times quicker than matching.
	literal string
}

func compilePattern(expression string) (*pattern, error) {
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p := &pattern{Regexp: compiled, literal: requiredLiteral(tree)}
	for _, group := range compiled.SubexpNames() {
		if attribute, ok := strings.CutPrefix(group, "attributes_"); ok { // a group's name cannot hold a dot
			group = "attributes." + attribute
		}
		if group != "" {
			if err := checkField(group); err != nil {
				return nil, err
			}
		}
		p.fields = append(p.fields, group)
	}
	return p, nil
}

func requiredLiteral(tree *syntax.Regexp) (longest string) {
	switch tree.Op {
	case syntax.OpLiteral:
		if tree.Flags&syntax.FoldCase == 0 {
			return string(tree.Rune)
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			if literal := requiredLiteral(part); len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
}

// find appends the groups that hold something, and reports whether the text matched.
func (p *pattern) find(text string, fields []ingest.Field) ([]ingest.Field, bool) {
	if !strings.Contains(text, p.literal) {
		return fields, false
	}
	bounds := p.FindStringSubmatchIndex(text)
	if bounds == nil {
		return fields, false
	}
	for group, name := range p.fields {
		if start, end := bounds[2*group], bounds[2*group+1]; name != "" && start < end {
			fields = append(fields, ingest.TextField(name, text[start:end]))
		}
	}
	return fields, true
}
