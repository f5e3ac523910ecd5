package index

import (
	"iter"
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

// TermsOf lists the terms of a report that is in some issues, always starting with its
// source and ending with its attributes. A field added here and in search.Fields can be searched.
func TermsOf(report reconnect.Report, issues []string) string {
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
	for _, finding := range report.Findings {
		add(search.Finding, string(finding.Name))
		add(search.Class, string(finding.Class))
	}
	for promise, standing := range report.Promises.All() {
		add(string(standing), string(promise)) // search.Kept, search.Broken or search.Unproven
	}
	for _, id := range issues {
		add(search.Issue, id)
	}
	attributes := searchableAttributes(report)
	for _, name := range attributes.SortedNames(make([]string, 0, 16)) {
		add(search.AttributePrefix+name, attributes.Text(name))
	}
	return strings.Join(terms, termSeparator)
}

// reportOf gives back the parts of a report that its outline holds and that Tune reads.
// The names and the classes of its findings are listed apart.
func (o *outlines) reportOf(outline outline) (report reconnect.Report) {
	for _, id := range outline.terms {
		switch t := o.terms.at(id); t.field {
		case search.Kind:
			report.Kind = reconnect.Kind(t.value)
		case search.Outcome:
			report.Outcome = reconnect.Outcome(t.value)
		case search.Reason:
			report.Reason = reconnect.Reason(t.value)
		case search.Cause:
			report.Cause = reconnect.Reason(t.value)
		case search.Kept, search.Broken, search.Unproven:
			report.Promises.Set(reconnect.Promise(t.value), reconnect.Standing(t.field))
		case search.Finding:
			report.Findings = append(report.Findings, reconnect.Finding{Name: reconnect.FindingName(t.value)})
		case search.Class:
			report.Findings = append(report.Findings, reconnect.Finding{Class: reconnect.Class(t.value)})
		}
	}
	return report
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

// splitTerms cuts a report's terms into its outline and its attributes.
func splitTerms(terms string) (outline string, attributes iter.Seq[string]) {
	if i := strings.Index(terms, termSeparator+search.AttributePrefix); i >= 0 {
		return terms[:i], strings.SplitSeq(terms[i+len(termSeparator):], termSeparator)
	}
	return terms, func(func(string) bool) {}
}

func parseTerm(text string) term {
	field, value, _ := strings.Cut(text, valueSeparator)
	return term{field, value}
}

func withoutSeparators(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, termSeparator, " "), valueSeparator, " ")
}

// AttributeIn picks one attribute from a report's terms.
func AttributeIn(terms, name string) string {
	_, rest, _ := strings.Cut(terms, termSeparator+search.AttributePrefix+name+valueSeparator)
	value, _, _ := strings.Cut(rest, termSeparator)
	return value
}

// IssuesIn picks the IDs of a report's issues from its terms.
func IssuesIn(terms string) []string {
	var ids []string
	for term := range strings.SplitSeq(terms, termSeparator) {
		if id, ok := strings.CutPrefix(term, search.Issue+valueSeparator); ok {
			ids = append(ids, id)
		}
	}
	return ids
}
