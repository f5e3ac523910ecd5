package search

import "time"

// Draft is a search that is being typed, which ends in half a name or half a value.
type Draft struct {
	Rest  Query  // the parts before that one
	Field *Field // whose value is being typed; nil if a field's name is
	Typed Value

	lead, ending string
}

// ParseDraft never fails: a mistake further back only leaves Rest empty.
func ParseDraft(text string, now time.Time) Draft {
	last := word{start: len(text), values: []Value{{}}}
	if words := splitWords(text); len(words) > 0 && words[len(words)-1].end == len(text) {
		last = words[len(words)-1]
	}
	earlier, typed := last.values[:len(last.values)-1], last.values[len(last.values)-1]
	d := Draft{Typed: Value{Text: typed.Text, Prefix: true}, lead: text[:last.start], ending: ":"}
	d.Rest, _ = Parse(d.lead, now)
	if last.negated {
		d.lead += "-"
	}
	if last.name == "" {
		return d
	}
	d.lead, d.ending = d.lead+quote(last.name)+":", " "
	for _, v := range earlier {
		d.lead += quote(v.Text) + ","
	}
	if f := fieldNamed(last.name); f.Type != presenceField {
		d.Field = &f
	}
	return d
}

// With is the whole search once a name or a value is chosen.
func (d Draft) With(choice string) string { return d.lead + quote(choice) + d.ending }
