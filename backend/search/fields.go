package search

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// AttributePrefix keeps a sender's attribute apart from a field of the same name.
const AttributePrefix = "attr."

// The fields whose values are plain words. A report's index entry holds them under these names.
const (
	Source   = "source"
	Kind     = "kind"
	Outcome  = "outcome"
	Reason   = "reason"
	Cause    = "cause"
	SlotHeld = "slot_held"
	Finding  = "finding"
	Class    = "class"
	Kept     = string(reconnect.Kept)
	Broken   = string(reconnect.Broken)
	Unproven = string(reconnect.Unproven)
	Issue    = "issue"
	Player   = "player"
	Message  = "message" // only that there is one
)

// Assignee is the field of whoever has an issue.
const Assignee = "assignee"

// timezone is no condition, but says how to read the search's dates.
const timezone = "timezone"

// Type says how a field's values are written and matched.
type Type int

// The types.
const (
	TermField     Type = iota // a word or a number
	DurationField             // in milliseconds
	TimeField                 // in Unix milliseconds
	IDField                   // letter case counts
	TextField                 // words and phrases within it
	StatusField               // what the team has decided about a report's issues
	presenceField             // names another field
)

// Field is something that a search can ask about.
type Field struct {
	Name    string
	Type    Type
	About   string
	Choices []string // every possible value, if they are known
}

// Fields lists every field but the attributes, the most asked for first.
func Fields() []Field {
	var findings, classes, outcomes, promises []string
	for _, rule := range diagnose.Rules() {
		findings = append(findings, string(rule.Name))
		if !slices.Contains(classes, string(rule.Class)) {
			classes = append(classes, string(rule.Class))
		}
	}
	for _, outcome := range reconnect.Outcomes {
		outcomes = append(outcomes, string(outcome))
	}
	for _, promise := range reconnect.AllPromises {
		promises = append(promises, string(promise))
	}
	return []Field{
		{Name: Finding, About: "What went wrong", Choices: findings},
		{Name: Broken, About: "A promise that was broken", Choices: promises},
		{Name: Unproven, About: "A promise that the evidence does not settle", Choices: promises},
		{Name: Kept, About: "A promise that was kept", Choices: promises},
		{Name: Class, About: "Who should act on a finding", Choices: classes},
		{Name: Outcome, About: "How the drop ended", Choices: outcomes},
		{Name: Reason, About: "Why the resume was refused, or the slot ended"},
		{Name: Cause, About: "Why the session ended"},
		{Name: Kind, About: "Captured by Rejoin, or filed by someone", Choices: []string{string(reconnect.Capture), string(reconnect.Filed)}},
		{Name: Source, About: "Where the report came from"},
		{Name: Player, Type: IDField, About: "A player's ID"},
		{Name: "match", Type: IDField, About: "A match's ID"},
		{Name: "gap", Type: DurationField, About: "Time away, as in 30s..35s"},
		{Name: "over", Type: DurationField, About: "Time past the grace period, as in <5s"},
		{Name: "noticed", Type: DurationField, About: "Time until the server noticed"},
		{Name: "token_age", Type: DurationField, About: "Age of the token at the drop"},
		{Name: "match_time", Type: DurationField, About: "How far into the match"},
		{Name: "grace", Type: DurationField, About: "The grace period that applied"},
		{Name: "token_lifetime", Type: DurationField, About: "The token lifetime that applied"},
		{Name: "at", Type: TimeField, About: "A date or time, or a range of them"},
		{Name: "since", Type: TimeField, About: "From a time on, as in 24h or 7d"},
		{Name: "before", Type: TimeField, About: "Earlier than a time"},
		{Name: SlotHeld, About: "Whether the slot was still there", Choices: []string{"true", "false"}},
		{Name: "is", Type: StatusField, About: "The status of its issue", Choices: []string{"open", "resolved", "ignored", "regressed"}},
		{Name: Assignee, Type: StatusField, About: "Who has its issue"},
		{Name: "has", Type: presenceField, About: "A field that must be present"},
		{Name: Message, Type: TextField, About: "Words of the message"},
		{Name: Issue, About: "An issue's ID"},
		{Name: "id", Type: IDField, About: "A report's ID"},
		{Name: timezone, About: "The zone of this search's dates, as in Europe/Berlin"},
	}
}

// fieldNamed takes any name that is not a field to be an attribute.
func fieldNamed(name string) Field {
	lower := strings.ToLower(name)
	switch lower {
	case "date":
		lower = "at"
	case "after":
		lower = "since"
	}
	for _, f := range Fields() {
		if f.Name == lower || f.Type == DurationField && f.Name+"_ms" == lower {
			return f
		}
	}
	return Field{Name: AttributePrefix + strings.TrimPrefix(name, AttributePrefix)}
}

// TypedName is a term's field as a search spells it.
func TypedName(stored string) string {
	if short, ok := strings.CutPrefix(stored, AttributePrefix); ok && fieldNamed(short).Name == stored {
		return short
	}
	return stored
}

// Term is the search that selects one value of a field.
func Term(stored, text string) string { return quote(TypedName(stored)) + ":" + quote(text) }

// IsAttribute says whether a field is a sender's own.
func IsAttribute(stored string) bool { return strings.HasPrefix(stored, AttributePrefix) }

func parseClause(w word, now time.Time) (Clause, error) {
	if w.unclosed {
		return Clause{}, errors.New("its quotation mark is never closed")
	}
	if w.name == "" {
		return Clause{Field: fieldNamed(Message), Negated: w.negated, Values: w.values}, nil
	}
	c := Clause{Field: fieldNamed(w.name), Negated: w.negated}
	if c.Field.Type == presenceField {
		if c.Field = fieldNamed(w.values[0].Text); len(w.values) > 1 || w.values[0].Text == "" || c.Field.Type == presenceField {
			return Clause{}, errors.New("name one field, as in has:message")
		}
		w.values = []Value{{Prefix: true}}
	}
	for _, v := range w.values {
		if c.Field.Type == DurationField && !strings.HasSuffix(strings.ToLower(w.name), "_ms") && couldBeSeconds(v.Text) {
			return Clause{}, errors.New("give it a unit, as in 30s..35s or 250ms")
		}
		if err := c.accept(v, now); err != nil {
			return Clause{}, err
		}
	}
	return c, nil
}

func (c *Clause) accept(v Value, now time.Time) error {
	f := c.Field
	switch {
	case v.Text == "" && !v.Prefix:
		return errors.New("a value is missing; to search for these words, put them in quotation marks")
	case f.Type == DurationField, f.Type == TimeField, IsAttribute(f.Name) && !v.quoted && isRange(v.Text):
		s, err := f.parseSpan(v, now)
		if IsAttribute(f.Name) && (err != nil || f.holdsVersions()) {
			if r, versionErr := parseVersionRange(v.Text); versionErr == nil || f.holdsVersions() {
				c.versions = append(c.versions, r)
				return versionErr
			}
		}
		c.spans = append(c.spans, s)
		return err
	case f.Choices != nil && !slices.ContainsFunc(f.Choices, v.Matches):
		return fmt.Errorf("%s is one of %s", f.Name, strings.Join(f.Choices, ", "))
	default:
		v.exact = f.Name == Source && !v.Prefix
		c.Values = append(c.Values, v)
		return nil
	}
}
