package scenario

import (
	"bytes"
	"maps"
	"slices"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
)

// Rewrite gives the text of s as an edit of source, the text that it was varied from,
// so that comments and layout stay. Where they cannot, it writes s afresh.
func (s Scenario) Rewrite(source []byte) []byte {
	fresh := s.YAML()
	was, err := Parse(source)
	if err != nil {
		return fresh
	}
	file, typed := treeOf(source)
	_, wanted := treeOf(fresh)
	_, unchanged := treeOf(was.YAML())
	if typed == nil {
		return fresh
	}
	patch(typed, unchanged, wanted)

	edited := []byte(file.String())
	if read, err := Parse(edited); err != nil || !bytes.Equal(read.YAML(), fresh) {
		return fresh
	}
	return edited
}

// treeOf gives a text's syntax tree and its top mapping, which is nil if it has none.
func treeOf(source []byte) (*ast.File, *ast.MappingNode) {
	file, err := parser.ParseBytes(bytes.TrimPrefix(source, []byte("\ufeff")), parser.ParseComments)
	if err != nil {
		return nil, nil
	}
	for _, doc := range file.Docs {
		if root, ok := doc.Body.(*ast.MappingNode); ok {
			return file, root
		}
	}
	return file, nil
}

// patch makes in typed each change that leads from old to wanted. It is false
// if typed cannot be changed from within, and must be replaced.
func patch(typed, old, wanted ast.Node) bool {
	if old.String() == wanted.String() {
		return true
	}
	if typed.Type() != wanted.Type() || old.Type() != wanted.Type() {
		return false
	}
	switch typed := typed.(type) {
	case *ast.MappingNode:
		patchFields(typed, fieldsOf(old), wanted)
		return true
	case *ast.SequenceNode:
		olds, wanteds := itemsOf(old), itemsOf(wanted)
		patched := len(typed.Values) == len(wanteds) && len(olds) == len(wanteds)
		for i := 0; patched && i < len(wanteds); i++ {
			patched = patch(typed.Values[i], olds[i], wanteds[i])
		}
		return patched
	default:
		return false
	}
}

func patchFields(typed *ast.MappingNode, old map[string]*ast.MappingValueNode, wanted ast.Node) {
	has, wants := fieldsOf(typed), fieldsOf(wanted)
	for _, name := range slices.Sorted(maps.Keys(wants)) {
		field, want := has[name], wants[name]
		switch {
		case field == nil:
			if len(typed.Values) > 0 {
				want.AddColumn(typed.Values[0].Key.GetToken().Position.Column - want.Key.GetToken().Position.Column)
			}
			if typed.IsFlowStyle {
				want.SetIsFlowStyle(true)
			}
			typed.Values = append(typed.Values, want)
		case old[name] == nil || !patch(field.Value, old[name].Value, want.Value):
			_ = want.Value.SetComment(field.Value.GetComment()) // it never fails
			want.Value.GetToken().Position.IndentLevel = field.Key.GetToken().Position.IndentLevel
			field.Value = want.Value
		}
	}
	typed.Values = slices.DeleteFunc(typed.Values, func(field *ast.MappingValueNode) bool {
		return old[nameOf(field)] != nil && wants[nameOf(field)] == nil
	})
}

func nameOf(field *ast.MappingValueNode) string { return field.Key.GetToken().Value }

func fieldsOf(node ast.Node) map[string]*ast.MappingValueNode {
	byName := map[string]*ast.MappingValueNode{}
	if mapping, ok := node.(*ast.MappingNode); ok {
		for _, field := range mapping.Values {
			byName[nameOf(field)] = field
		}
	}
	return byName
}

func itemsOf(node ast.Node) []ast.Node {
	if sequence, ok := node.(*ast.SequenceNode); ok {
		return sequence.Values
	}
	return nil
}
