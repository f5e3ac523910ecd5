package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/alecthomas/kong"
	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
)

const largestGameFile = 64 << 10 // bytes

var gameFileNames = []string{"rejoin.yaml", "rejoin.yml"}

// quotedWindowsPath finds a value such as "C:\tools\new.exe", in which YAML would see a tab and a line break.
var quotedWindowsPath = regexp.MustCompile(`(?m)^\s*(-|\w+:)\s+(\[\s*)?"([A-Za-z]:|\.\.?)\\[^\\]`)

// gameFile is a rejoin.yaml. Most of its lines are flags of check, which reading
// it sets. The zero gameFile stands for none.
type gameFile struct {
	path  string
	lines map[string]int      // of each setting that it gave, by the flag's name
	args  map[string][]string // of a command that it gave as a list
	cases []string
	allow []allowanceLine
}

type allowanceLine struct {
	checklist.Allowance
	line int
}

// origin says where a setting came from, for a message.
func (f *gameFile) origin(flag string) string {
	if line := f.lines[flag]; line > 0 {
		return fmt.Sprintf("%s:%d", f.path, line)
	}
	return "--" + flag
}

// readGameFile reads the named file, or else the current folder's if there is one.
// It sets the flags of the running command that the command line did not.
func readGameFile(path string, command *kong.Context) (*gameFile, error) {
	for _, name := range gameFileNames {
		if _, err := os.Stat(name); path == "" && !errors.Is(err, fs.ErrNotExist) {
			path = name
		}
	}
	f := &gameFile{path: path, lines: map[string]int{}, args: map[string][]string{}}
	if path == "" {
		return f, nil
	}
	settings, err := f.parse()
	for _, setting := range settings {
		name := keyOf(setting)
		if problem := f.set(name, setting, command); problem != nil {
			err = errors.Join(err, problem)
		}
	}
	return f, err
}

func (f *gameFile) parse() ([]*ast.MappingValueNode, error) {
	if info, err := os.Stat(f.path); err == nil && info.Size() > largestGameFile {
		return nil, fmt.Errorf("%s is over %d KiB, so it is no rejoin.yaml", f.path, largestGameFile>>10)
	}
	source, err := os.ReadFile(f.path)
	if err != nil {
		return nil, err
	}
	text := strings.ReplaceAll(string(ingest.UTF8(source)), "\r\n", "\n")
	if at := quotedWindowsPath.FindStringIndex(text); at != nil {
		return nil, fmt.Errorf(`%s:%d: YAML reads \ between double quotes as an escape. Put single quotes round the `+
			`whole value, as in '"C:\My Game\game.exe" -batchmode'`, f.path, 1+strings.Count(text[:at[1]], "\n"))
	}
	parsed, err := parser.ParseBytes([]byte(text), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", f.path, syntax.GetToken().Position.Line, syntax.GetMessage())
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	var settings []*ast.MappingValueNode
	for _, document := range parsed.Docs {
		switch body := document.Body.(type) {
		case nil, *ast.DirectiveNode:
		case *ast.MappingNode:
			settings = append(settings, body.Values...)
		default:
			return nil, f.errorAt(body, `expected lines such as "grace: 30s", with a space after the colon`)
		}
	}
	return settings, nil
}

func keyOf(setting *ast.MappingValueNode) string {
	return strings.ReplaceAll(strings.ToLower(setting.Key.GetToken().Value), "_", "-")
}

func (f *gameFile) errorAt(node ast.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f.path, node.GetToken().Position.Line, fmt.Sprintf(format, args...))
}

func (f *gameFile) set(name string, setting *ast.MappingValueNode, command *kong.Context) error {
	if known := settingNames(command); !slices.Contains(known, name) {
		return f.errorAt(setting.Key, "there is no setting %.40q; did you mean %q?",
			setting.Key.GetToken().Value, strings.ReplaceAll(nearest(name, known), "-", "_"))
	}
	if name == "allow" {
		return f.readAllowances(setting.Value)
	}
	values, isList, err := f.values(setting.Value)
	flag := unsetFlag(name, command)
	if err != nil || len(values) == 0 || flag == nil && name != "cases" {
		return err
	}
	f.lines[name] = setting.Key.GetToken().Position.Line
	switch {
	case name == "cases":
		for _, path := range values {
			f.cases = append(f.cases, f.resolve(path))
		}
		return nil
	case isList && (name == "server" || name == "client"):
		f.args[name] = values
		return nil
	case isList && !flag.IsSlice():
		return f.errorAt(setting.Key, "%s takes one value, not a list", setting.Key)
	case flag.Tag.Type == "path", flag.Tag.Type == "existingfile", name == "protocol" && filepath.Ext(values[0]) != "":
		values[0] = f.resolve(values[0])
	}
	value := kong.Token{Type: kong.FlagValueToken, Value: strings.Join(values, ",")}
	if err := flag.Parse(kong.ScanFromTokens(value), flag.Target); err != nil {
		return f.errorAt(setting.Key, "%s: %s", setting.Key, strings.TrimPrefix(err.Error(), "--"+name+": "))
	}
	return nil
}

// values reads one value or a list of them.
func (f *gameFile) values(node ast.Node) (values []string, isList bool, err error) {
	items := []ast.Node{node}
	if list, ok := node.(*ast.SequenceNode); ok {
		items, isList = list.Values, true
	}
	for _, item := range items {
		switch item := item.(type) {
		case *ast.NullNode:
		case *ast.LiteralNode:
			values = append(values, strings.TrimSpace(item.Value.Value))
		case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
			values = append(values, item.GetToken().Value)
		default:
			return nil, false, f.errorAt(item, "expected a plain value; put it in quotes if it holds any of : { [ & * !")
		}
	}
	return values, isList, nil
}

func (f *gameFile) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(f.path), path)
}

func (f *gameFile) readAllowances(node ast.Node) error {
	const example = "- {check: half_open, finding: duplicate_session, why: TEXT}"
	list, ok := node.(*ast.SequenceNode)
	if !ok && node.Type() != ast.NullType {
		return f.errorAt(node, "allow takes a list, as in %s", example)
	}
	for i := 0; ok && i < len(list.Values); i++ {
		fields, ok := list.Values[i].(*ast.MappingNode)
		if !ok {
			return f.errorAt(list.Values[i], "an allowance looks like %s", example)
		}
		given := map[string]string{}
		for _, field := range fields.Values {
			values, isList, err := f.values(field.Value)
			if err != nil || isList || !slices.Contains([]string{"check", "finding", "why"}, keyOf(field)) {
				return f.errorAt(field.Key,
					"%.40q does not fit here; an allowance looks like %s, with quotes round a TEXT that has a comma",
					field.Key.GetToken().Value, example)
			}
			given[keyOf(field)] = strings.Join(values, "")
		}
		allowance := checklist.Allowance{
			Check: given["check"], Finding: reconnect.FindingName(given["finding"]), Why: given["why"],
		}
		if err := allowance.Validate(); err != nil {
			return f.errorAt(fields, "%s", err)
		}
		f.allow = append(f.allow, allowanceLine{allowance, fields.GetToken().Position.Line})
	}
	return nil
}

// settingNames are check's flags, and the two settings that are no flags.
func settingNames(command *kong.Context) []string {
	names := []string{"cases", "allow"}
	all := command.Model.Children
	check := all[slices.IndexFunc(all, func(n *kong.Node) bool { return n.Name == "check" })]
	for _, flag := range check.Flags {
		if flag.Name != "config" {
			names = append(names, flag.Name)
		}
	}
	return names
}

// unsetFlag is nil if the command has no such flag, or the command line gave it.
func unsetFlag(name string, command *kong.Context) *kong.Flag {
	flags := command.Selected().Flags
	i := slices.IndexFunc(flags, func(flag *kong.Flag) bool { return flag.Name == name })
	if i < 0 || slices.ContainsFunc(command.Path, func(given *kong.Path) bool { return given.Flag == flags[i] }) {
		return nil
	}
	return flags[i]
}

func nearest(word string, words []string) string {
	word = fmt.Sprintf("%.40s", word)
	return slices.MinFunc(words, func(a, b string) int {
		return cmp.Compare(levenshtein.ComputeDistance(word, a), levenshtein.ComputeDistance(word, b))
	})
}
