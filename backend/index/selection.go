package index

import (
	"cmp"
	"slices"

	"github.com/rejoin-console/rejoin/backend/search"
)

// Lookup answers for what the index does not hold, from the state that the index was loaded from.
type Lookup interface {
	// ReportKeys finds reports by an ID or by the words of their message.
	ReportKeys(field search.Field, value search.Value) ([]int64, error)
	// Assignees lists everyone who has an issue.
	Assignees() ([]string, error)
	// IssueIDs finds the issues whose status, assignee, finding or class is one of the choices.
	IssueIDs(field search.Field, choices []string) ([]string, error)
	// EachTerms visits what TermsOf gave for each of some reports.
	EachTerms(keys []int64, visit func(key int64, terms string)) error
}

// Selection is the reports that match a search. It is valid until the index changes.
type Selection struct {
	x      *Index
	filter filter
	lookup Lookup
	query  search.Query
	issues bitset // those that it describes, if the query is about issues
}

// Select compiles a search.
func (x *Index) Select(q search.Query, lookup Lookup) (Selection, error) {
	s := Selection{x: x, lookup: lookup, query: q}
	if q.IsAboutIssues() {
		var ofIssues search.Query
		var err error
		ofIssues, q = q.Partition(search.Clause.DescribesIssue)
		if s.issues, err = s.issuesMatching(ofIssues); err != nil {
			return s, err
		}
		s.filter = allOf(x.outlines.withAny(s.issues))
	}
	// Attributes come last, so that those on disk are read only for reports that pass the rest.
	ofAttributes, others := q.Partition(func(c search.Clause) bool { return search.IsAttribute(c.Field.Name) })
	for _, c := range slices.Concat(others.Clauses, ofAttributes.Clauses) {
		test, err := s.compile(c)
		if err != nil {
			return s, err
		}
		if c.Negated {
			s.filter.tests = append(s.filter.tests, func(e entry) bool { return !test(e) })
			continue
		}
		if s.filter.tests = append(s.filter.tests, test); c.Field.Type == search.TimeField {
			s.filter.periods = append(s.filter.periods, c)
		}
	}
	return s, nil
}

// Keys lists the reports' keys in order of arrival.
func (s Selection) Keys() (keys []int64) {
	for e := range s.x.matching(s.filter) {
		keys = append(keys, e.key)
	}
	slices.Reverse(keys)
	return keys
}

// Position is a report's place in a list, which arrivals do not shift.
type Position struct{ At, Key int64 }

func newestFirst(a, b Position) int {
	if a.At != b.At {
		return cmp.Compare(b.At, a.At)
	}
	return cmp.Compare(b.Key, a.Key)
}

// Newest lists the newest reports, or those that follow a position, and counts them all.
func (s Selection) Newest(after *Position, limit int) (newest []Position, total int) {
	first := newTopN(limit, newestFirst)
	for e := range s.x.matching(s.filter) {
		total++
		if p := (Position{e.at, e.key}); after == nil || newestFirst(*after, p) < 0 {
			first.offer(p)
		}
	}
	return first.sorted(), total
}
