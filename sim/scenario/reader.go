package scenario

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// checkNesting refuses what would cost the parser gigabytes: it gives each node
// its whole path, so depth and long keys multiply.
func checkNesting(tokens token.Tokens) error {
	const deepest, furthestColumn, longestKey = 8, 40, 64
	depth := 0
	for _, t := range tokens {
		isKey := t.NextType() == token.MappingValueType
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth = max(depth-1, 0)
		}
		opensBlock := depth == 0 && (isKey || t.Type == token.SequenceEntryType)
		switch {
		case depth > deepest, opensBlock && t.Position.Column > furthestColumn, t.Type == token.MappingKeyType:
			return invalid("line %d: this is nested deeper than any scenario is", t.Position.Line)
		case isKey && len(t.Value) > longestKey:
			return invalid("line %d: a name is at most %d bytes", t.Position.Line, longestKey)
		}
	}
	return nil
}

// reader takes values from a YAML tree. It keeps the first mistake, with its
// line, so that its callers read as a description of the format.
type reader struct{ err error }

type fields map[string]func(ast.Node)

func (r *reader) fail(node ast.Node, err error) {
	if r.err == nil && err != nil {
		r.err = invalid("line %d: %w", node.GetToken().Position.Line, err)
	}
}

func (r *reader) pairs(node ast.Node, read func(key, value ast.Node)) {
	switch node := node.(type) {
	case *ast.NullNode:
	case *ast.MappingNode:
		for _, pair := range node.Values {
			read(pair.Key, pair.Value)
		}
	default:
		r.mismatch(node, "fields, as in {name: value}")
	}
}

func (r *reader) fields(node ast.Node, known fields) {
	r.pairs(node, func(key, value ast.Node) {
		if read := known[word(r, key, "field", slices.Sorted(maps.Keys(known)))]; r.err == nil {
			read(value)
		}
	})
}

func (r *reader) list(node ast.Node, read func(ast.Node)) {
	switch node := node.(type) {
	case *ast.NullNode:
	case *ast.SequenceNode:
		for _, item := range node.Values {
			read(item)
		}
	default:
		r.mismatch(node, "a list, as in [a, b]")
	}
}

func (r *reader) text(node ast.Node) string {
	switch node := node.(type) {
	case *ast.StringNode:
		return node.Value
	case *ast.LiteralNode:
		return node.Value.Value
	case *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		return node.GetToken().Value
	default:
		r.mismatch(node, "a single value")
		return ""
	}
}

func (r *reader) duration(node ast.Node) time.Duration {
	d, err := time.ParseDuration(r.text(node))
	if err != nil || d < 0 {
		r.fail(node, invalid("%q is not a duration such as 250ms, 30s or 2m", r.text(node)))
	}
	return d
}

func (r *reader) aboveZero(node ast.Node, field string) time.Duration {
	d := r.duration(node)
	if d == 0 {
		r.fail(node, invalid("%q cannot be zero; leave it out for the default", field))
	}
	return d
}

func (r *reader) count(node ast.Node) int {
	n, err := strconv.Atoi(strings.TrimSuffix(r.text(node), "%"))
	if err != nil || n < 1 {
		r.fail(node, invalid("%q is not a whole number from 1 up", r.text(node)))
	}
	return n
}

func (r *reader) mismatch(node ast.Node, wanted string) {
	switch node.(type) {
	case *ast.AnchorNode, *ast.AliasNode, *ast.TagNode, *ast.MergeKeyNode:
		r.fail(node, invalid("a scenario takes no YAML anchors, aliases or tags"))
	default:
		r.fail(node, invalid("expected %s", wanted))
	}
}

func word[W ~string](r *reader, node ast.Node, what string, valid []W) W {
	given := W(r.text(node))
	r.fail(node, oneOf(what, given, valid))
	return given
}

func oneOf[W ~string](what string, given W, valid []W) error {
	if slices.Contains(valid, given) {
		return nil
	}
	const mostListed = 50 // only a cast can be longer
	var listed []string
	for _, word := range valid[:min(len(valid), mostListed)] {
		listed = append(listed, quote(word))
	}
	if len(valid) > mostListed {
		listed = append(listed, "and "+strconv.Itoa(len(valid)-mostListed)+" more")
	}
	return invalid("there is no %s %.64q; choose from %s", what, given, strings.Join(listed, ", "))
}
