package inbox

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
)

// A term is one searchable fact about a report, such as platform=ios. A report's
// terms are stored as one string, joined by the ASCII separators.
const (
	termSeparator  = "\x1e"
	valueSeparator = "\x1f"
)

// termsOf lists a report's terms, always starting with its source and ending with its attributes.
func termsOf(report reconnect.Report, groups []group) string {
	var terms []string
	add := func(field, value string) {
		term := withoutSeparators(field) + valueSeparator + withoutSeparators(value)
		if value != "" && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	add(search.Source, report.Source)
	add(search.Kind, string(report.Kind))
	add(search.Outcome, string(report.Outcome))
	add(search.Reason, string(report.Reason))
	add(search.Cause, string(report.Cause))
	if report.SlotHeld != nil {
		add(search.SlotHeld, strconv.FormatBool(*report.SlotHeld))
	}
	if report.Message != "" {
		add(search.Message, "true")
	}
	for _, g := range groups {
		add(search.Finding, string(g.finding))
		add(search.Class, string(g.class))
		add(search.Issue, g.id)
	}
	attributes := searchableAttributes(report)
	for _, name := range attributes.SortedNames(make([]string, 0, 16)) {
		add(search.AttributePrefix+name, attributes.Text(name))
	}
	return strings.Join(terms, termSeparator)
}

// searchableAttributes are a report's own, and for any other name the first
// value that its events give.
func searchableAttributes(report reconnect.Report) reconnect.Attributes {
	const enough = 64 // a long timeline must not swell the index
	all := reconnect.Attributes{}
	maps.Copy(all, report.Attributes)
	for _, event := range report.Timeline {
		if len(all) >= enough {
			break
		}
		for name, value := range event.Attributes {
			if _, known := all[name]; !known {
				all[name] = value
			}
		}
	}
	return all
}

// partTerms cuts a report's terms into its outline and its attributes.
func partTerms(terms string) (outline, attributes string) {
	if i := strings.Index(terms, termSeparator+search.AttributePrefix); i >= 0 {
		return terms[:i], terms[i+len(termSeparator):]
	}
	return terms, ""
}

func parseTerm(text string) term {
	field, value, _ := strings.Cut(text, valueSeparator)
	return term{field, value}
}

func withoutSeparators(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, termSeparator, " "), valueSeparator, " ")
}

// issuesIn picks the IDs of a report's issues from its terms.
func issuesIn(terms string) []string {
	var ids []string
	for term := range strings.SplitSeq(terms, termSeparator) {
		if id, ok := strings.CutPrefix(term, search.Issue+valueSeparator); ok {
			ids = append(ids, id)
		}
	}
	return ids
}
