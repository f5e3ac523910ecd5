package inbox

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// fieldType says how a field's values are written, and where they are looked up.
type fieldType int

const (
	termField     fieldType = iota // in the index
	durationField                  // in the index
	timeField                      // in the index
	columnField                    // a column of reports that SQLite has indexed
	textField                      // in FTS5
	statusField                    // of a report's issues
	presenceField                  // names another field
)

type field struct {
	name    string
	typ     fieldType
	about   string
	choices []string // every possible value, if they are known
	figure  int      // of a durationField
}

func fields() []field {
	var findings, classes, outcomes []string
	for _, rule := range diagnose.Rules() {
		findings = append(findings, string(rule.Name))
		if !slices.Contains(classes, string(rule.Class)) {
			classes = append(classes, string(rule.Class))
		}
	}
	for _, outcome := range reconnect.Outcomes {
		outcomes = append(outcomes, string(outcome))
	}
	return []field{
		{name: fieldFinding, about: "What went wrong", choices: findings},
		{name: fieldClass, about: "Who should act on a finding", choices: classes},
		{name: fieldOutcome, about: "How the drop ended", choices: outcomes},
		{name: fieldReason, about: "Why the resume was refused, or the slot ended"},
		{name: fieldCause, about: "Why the session ended"},
		{name: fieldKind, about: "Captured by Rejoin, or filed by someone", choices: []string{string(reconnect.Capture), string(reconnect.Filed)}},
		{name: fieldSource, about: "Where the report came from"},
		{name: "player", typ: columnField, about: "A player's ID"},
		{name: "match", typ: columnField, about: "A match's ID"},
		{name: "gap", typ: durationField, figure: figureGap, about: "Time away, as in 30s..35s"},
		{name: "over", typ: durationField, figure: figureOver, about: "Time past the grace period, as in <5s"},
		{name: "noticed", typ: durationField, figure: figureNoticed, about: "Time until the server noticed"},
		{name: "token_age", typ: durationField, figure: figureTokenAge, about: "Age of the token at the drop"},
		{name: "match_time", typ: durationField, figure: figureMatchTime, about: "How far into the match"},
		{name: "grace", typ: durationField, figure: figureGrace, about: "The grace period that applied"},
		{name: "token_lifetime", typ: durationField, figure: figureTokenLifetime, about: "The token lifetime that applied"},
		{name: "at", typ: timeField, about: "A UTC date or time, or a range of them"},
		{name: "since", typ: timeField, about: "From a time on, as in 24h or 7d"},
		{name: "before", typ: timeField, about: "Earlier than a time"},
		{name: fieldSlotHeld, about: "Whether the slot was still there", choices: []string{"true", "false"}},
		{name: "is", typ: statusField, about: "The status of its issue", choices: []string{string(StatusOpen), string(StatusResolved), string(StatusIgnored), regressed}},
		{name: "has", typ: presenceField, about: "A field that must be present"},
		{name: fieldMessage, typ: textField, about: "Words of the message"},
		{name: fieldIssue, about: "An issue's ID"},
		{name: "id", typ: columnField, about: "A report's ID"},
	}
}

// fieldNamed takes any name that is not a field to be an attribute.
func fieldNamed(name string) field {
	lower := strings.ToLower(name)
	switch lower {
	case "date":
		lower = "at"
	case "after":
		lower = "since"
	}
	for _, f := range fields() {
		if f.name == lower || f.typ == durationField && f.name+"_ms" == lower {
			return f
		}
	}
	return field{name: attributePrefix + strings.TrimPrefix(name, attributePrefix)}
}

// typedName is a term's field as a search spells it.
func typedName(stored string) string {
	if short, ok := strings.CutPrefix(stored, attributePrefix); ok && fieldNamed(short).name == stored {
		return short
	}
	return stored
}

func (f field) isAttribute() bool { return strings.HasPrefix(f.name, attributePrefix) }

func parseClause(w word, now time.Time) (clause, error) {
	if w.unclosed {
		return clause{}, errors.New("its quotation mark is never closed")
	}
	if w.name == "" {
		return clause{field: fieldNamed(fieldMessage), negated: w.negated, values: w.values}, nil
	}
	c := clause{field: fieldNamed(w.name), negated: w.negated}
	if c.field.typ == presenceField {
		if c.field = fieldNamed(w.values[0].text); len(w.values) > 1 || w.values[0].text == "" || c.field.typ == presenceField {
			return clause{}, errors.New("name one field, as in has:message")
		}
		w.values = []value{{prefix: true}}
	}
	for _, v := range w.values {
		if err := c.accept(v, now); err != nil {
			return clause{}, err
		}
	}
	return c, nil
}

func (c *clause) accept(v value, now time.Time) error {
	f := c.field
	switch {
	case v.text == "" && !v.prefix:
		return errors.New("a value is missing; to search for these words, put them in quotation marks")
	case f.typ == durationField, f.typ == timeField, f.isAttribute() && !v.quoted && isRange(v.text):
		s, err := f.parseSpan(v, now)
		c.spans = append(c.spans, s)
		return err
	case f.choices != nil && !slices.ContainsFunc(f.choices, v.matches):
		return fmt.Errorf("%s is one of %s", f.name, strings.Join(f.choices, ", "))
	default:
		v.exact = f.name == fieldSource && !v.prefix
		c.values = append(c.values, v)
		return nil
	}
}
