package format

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Rule says what one kind of line or message means. The first rule that matches decides.
type Rule struct {
	Number int               // its place in the file, from 1
	Step   reconnect.Step    // empty if the rule only introduces a player or a session
	From   reconnect.Witness // who sends the message; empty in a rule for a log
	Ignore bool              // the line is known, and means nothing

	NewSlot  bool // the join is known to take a new slot
	Resumes  bool // the join is a resume if the player has been in before
	Follows  bool // the line is about whoever was introduced last
	Everyone bool // the line ends every open session

	reason     reconnect.Reason
	match      []*pattern // all must match
	conditions []condition
	paths      []fieldPath
}

// fieldPath says where in a JSON object a field is.
type fieldPath struct{ field, path string }

type ruleSpec struct {
	Match    oneOrMany[string] `yaml:"match"`
	When     map[string]any    `yaml:"when"`
	Fields   map[string]string `yaml:"fields"`
	From     reconnect.Witness `yaml:"from"`
	Step     string            `yaml:"step"`
	Reason   string            `yaml:"reason"`
	Ignore   bool              `yaml:"ignore"`
	NewSlot  bool              `yaml:"new_slot"`
	Resumes  bool              `yaml:"resumes"`
	Follows  bool              `yaml:"follows"`
	Everyone bool              `yaml:"everyone"`
}

func (s ruleSpec) compile() (*Rule, error) {
	var constants []ingest.Field
	for name, value := range map[string]string{"step": s.Step, "reason": s.Reason} {
		if value != "" {
			constants = append(constants, ingest.TextField(name, value))
		}
	}
	event, err := ingest.EventOf(constants)
	if err != nil {
		return nil, err
	}
	rule := &Rule{
		Step: event.Step, reason: event.Reason, From: s.From, Ignore: s.Ignore,
		NewSlot: s.NewSlot, Resumes: s.Resumes, Follows: s.Follows, Everyone: s.Everyone,
	}
	for _, expression := range s.Match {
		compiled, err := compilePattern(expression)
		if err != nil {
			return nil, fmt.Errorf("match: %w", err)
		}
		rule.match = append(rule.match, compiled)
	}
	for _, path := range slices.Sorted(maps.Keys(s.When)) {
		condition, err := compileCondition(path, s.When[path])
		if err != nil {
			return nil, fmt.Errorf("when: %s: %w", path, err)
		}
		rule.conditions = append(rule.conditions, condition)
	}
	for _, field := range slices.Sorted(maps.Keys(s.Fields)) {
		if err := checkField(field); err != nil {
			return nil, fmt.Errorf("fields: %w", err)
		}
		rule.paths = append(rule.paths, fieldPath{field, s.Fields[field]})
	}
	return rule, rule.check()
}

func (r *Rule) check() error {
	namesSomeone := r.Finds("player") || r.Finds("session") || r.Finds(nameField)
	switch {
	case r.match == nil && len(r.conditions) == 0:
		return errors.New(`it needs "match" for text, or "when" for JSON`)
	case r.From != "" && r.From != reconnect.ByClient && r.From != reconnect.ByServer:
		return fmt.Errorf("from: %.40q is neither client nor server", r.From)
	case r.Ignore:
		return nil
	case r.Step == "" && !namesSomeone && !r.Finds("step"):
		return errors.New(`it needs a "step", or "ignore: true"`)
	case r.From == "" && !namesSomeone && !r.Follows && !r.Everyone:
		return errors.New(`it finds neither a "player" nor a "session"`)
	case (r.NewSlot || r.Resumes) && r.Step != reconnect.Joined:
		return errors.New(`"new_slot" and "resumes" go with "step: joined"`)
	case r.Everyone && r.Step != reconnect.Closed:
		return errors.New(`"everyone" goes with "step: closed"`)
	default:
		return nil
	}
}

// Finds reports whether the rule takes a field from what it matches.
func (r *Rule) Finds(field string) bool {
	inPattern := func(p *pattern) bool { return p != nil && slices.Contains(p.fields, field) }
	return slices.ContainsFunc(r.match, inPattern) ||
		slices.ContainsFunc(r.conditions, func(c condition) bool { return inPattern(c.pattern) }) ||
		slices.ContainsFunc(r.paths, func(p fieldPath) bool { return p.field == field })
}

// Unanchored reports whether the rule could match in the middle of a message, where chat is.
func (r *Rule) Unanchored() bool {
	return r.match != nil && !r.Ignore && !strings.HasPrefix(strings.TrimPrefix(r.match[0].String(), "(?i)"), "^")
}

// find gives the rule's fields, if it matches. The object is empty unless the input is JSON.
func (r *Rule) find(message, object string) (fields []ingest.Field, ok bool) {
	fields = make([]ingest.Field, 0, 4)
	for _, p := range r.match {
		if fields, ok = p.find(message, fields); !ok {
			return nil, false
		}
	}
	for _, c := range r.conditions {
		if fields, ok = c.holds(object, fields); !ok {
			return nil, false
		}
	}
	for _, p := range r.paths {
		if value := gjson.Get(object, p.path); value.Type != gjson.Null && value.Raw != `""` {
			fields = append(fields, ingest.Field{Name: p.field, Value: value})
		}
	}
	return fields, true
}

// The fields that a rule may find besides an event's own.
const (
	nameField    = "name"    // what later lines call a player whose id this line gives
	silenceField = "silence" // seconds since the server last heard the client
)

// fieldNames lists what a rule may find.
var fieldNames = slices.Concat(ingest.EventFields, []string{nameField, silenceField})

func checkField(name string) error {
	if slices.Contains(fieldNames, name) || strings.HasPrefix(name, "attributes.") {
		return nil
	}
	return fmt.Errorf("%.40q is not one of %s; an attribute is attributes.NAME, or attributes_NAME as a group",
		name, strings.Join(fieldNames, ", "))
}
