// Package format turns the lines of a log, and the JSON messages of a game's own
// protocol, into events. A format is a YAML file of rules, with sample lines that
// are checked when it loads. The built-in formats are such files too.
//
// A log is read in two stages. Format.Match looks at one line alone, so lines may
// be matched on many cores. A Reader then takes the matches in order, and adds
// what only earlier lines can tell: whose session it is, and which day.
package format

import (
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/goccy/go-yaml"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// MaxFileSize is the most YAML that Parse takes, in bytes.
const MaxFileSize = 128 << 10

// Format is a checked format file. It is safe for concurrent use.
type Format struct {
	Name  string
	About string // one line on whose log it reads
	Note  string // what such a log cannot show, or how to make it show more
	Rules []*Rule

	zone          *time.Location // of the times that name none; nil if unknown
	stamps        []stampRule
	prefix        *regexp.Regexp // what stands before a line's message
	beforePrinted *regexp.Regexp // what may stand in a message before REJOIN
	reasons       []reasonRule
	clues         [][]byte
	readsEvents   bool // a line may be an event in JSON
	namesSessions bool // some rule finds a session
}

// file is a format as it is written.
type file struct {
	Name    string               `yaml:"name"`
	About   string               `yaml:"about"`
	Note    string               `yaml:"note"`
	Time    oneOrMany[stampSpec] `yaml:"time"`
	Zone    string               `yaml:"zone"`
	Prefix  string               `yaml:"prefix"`
	Printed string               `yaml:"printed"`
	Events  bool                 `yaml:"events"`
	Reasons yaml.MapSlice        `yaml:"reasons"`
	Rules   []ruleSpec           `yaml:"rules"`
	Samples []sample             `yaml:"samples"`
}

// oneOrMany lets a file give a single item in place of a list of one.
type oneOrMany[T any] []T

func (items *oneOrMany[T]) UnmarshalYAML(decode func(any) error) error {
	var shape any
	if err := decode(&shape); err != nil {
		return err
	}
	if _, many := shape.([]any); many {
		return decode((*[]T)(items))
	}
	*items = make([]T, 1)
	return decode(&(*items)[0])
}

// Parse reads a format file and checks its samples. An error is of the kind
// reconnect.ErrInvalid, and names the line, the rule or the sample.
func Parse(source []byte) (*Format, error) {
	if len(source) > MaxFileSize {
		return nil, invalid("a format is at most %d KiB of YAML", MaxFileSize>>10)
	}
	var written file
	err := yaml.UnmarshalWithOptions(ingest.UTF8(source), &written, yaml.Strict())
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		return nil, invalid("line %d: %s", syntax.GetToken().Position.Line, syntax.GetMessage())
	}
	if err != nil {
		return nil, invalid("%w", err)
	}
	f, err := written.compile()
	if err == nil {
		err = f.checkSamples(written.Samples)
	}
	if err != nil {
		return nil, invalid("%w", err)
	}
	return f, nil
}

func (w file) compile() (f *Format, err error) {
	switch {
	case w.Name == "":
		return nil, errors.New(`a format needs a "name"`)
	case len(w.Rules) == 0 && !w.Events && w.Prefix == "":
		return nil, errors.New(`a format needs "rules"`)
	}
	f = &Format{Name: w.Name, About: w.About, Note: w.Note, readsEvents: w.Events}
	if f.zone, err = ingest.Zone(w.Zone); err != nil {
		return nil, fmt.Errorf("zone: %w", err)
	}
	if f.stamps, err = compileStamps(w.Time); err != nil {
		return nil, fmt.Errorf("time: %w", err)
	}
	if f.prefix, err = compileWithin(`^(?:%s)`, w.Prefix); err != nil {
		return nil, fmt.Errorf("prefix: %w", err)
	}
	if f.beforePrinted, err = compileWithin(`^(?:%s)$`, w.Printed); err != nil {
		return nil, fmt.Errorf("printed: %w", err)
	}
	if f.reasons, err = compileReasons(w.Reasons); err != nil {
		return nil, fmt.Errorf("reasons: %w", err)
	}
	for i, spec := range w.Rules {
		rule, err := spec.compile()
		if err != nil {
			return nil, fmt.Errorf("rule %d: %w", i+1, err)
		}
		rule.Number = i + 1
		f.Rules = append(f.Rules, rule)
		f.namesSessions = f.namesSessions || rule.Finds("session")
	}
	f.clues = f.findClues()
	return f, nil
}

// compileWithin compiles an optional expression inside a frame of anchors.
func compileWithin(frame, expression string) (*regexp.Regexp, error) {
	if expression == "" {
		return nil, nil
	}
	if _, err := regexp.Compile(expression); err != nil { // the error should quote what the author wrote
		return nil, err
	}
	return regexp.Compile(fmt.Sprintf(frame, expression))
}

func invalid(format string, args ...any) error {
	return reconnect.Errorf(reconnect.ErrInvalid, format, args...)
}
