package index

import (
	"cmp"
	"time"

	"github.com/rejoin-console/rejoin/backend/search"
)

// IssueOrder is how a list of issues is sorted.
type IssueOrder string

// The orders.
const (
	MostDrops IssueOrder = "count"
	LastSeen  IssueOrder = "last_seen"
	FirstSeen IssueOrder = "first_seen"
)

// IssueCount is an issue with the figures of its selected reports.
type IssueCount struct {
	ID        string
	LatestKey int64 // of its newest report
	IssueFigures
}

// Issues lists a page of the issues that have a selected report and that a query
// describes, and counts them all. Trends end at now.
func (s Selection) Issues(q search.Query, order IssueOrder, skip, limit int, now time.Time) ([]IssueCount, int, error) {
	wanted, err := s.issuesMatching(q)
	if err != nil {
		return nil, 0, err
	}
	counts, counted := s.x.countIssues(s.filter, wanted)
	first := newTopN(skip+limit, order.compare)
	for _, count := range counts {
		first.offer(count)
	}
	shown := first.sorted()
	shown = shown[min(skip, len(shown)):]
	s.x.measureIssues(counted, shown, now)
	page := make([]IssueCount, len(shown))
	for i, count := range shown {
		count.figures.Concentration = strongest(count.figures.Concentration, s.query)
		page[i] = IssueCount{count.id, count.latest.Key, *count.figures}
	}
	return page, len(counts), nil
}

// issueCount is what must be known of every issue to sort them.
type issueCount struct {
	id           string
	term, source termID
	drops        int
	firstAt      int64
	latest       Position
	figures      *IssueFigures // measured only for those that are shown
}

func (o IssueOrder) compare(a, b *issueCount) int {
	byLastSeen := newestFirst(a.latest, b.latest)
	var order int
	switch o {
	case LastSeen:
		order = byLastSeen
	case FirstSeen:
		order = cmp.Compare(b.firstAt, a.firstAt)
	default:
		order = cmp.Compare(b.drops, a.drops)
	}
	return cmp.Or(order, byLastSeen, cmp.Compare(a.term, b.term))
}

// issuesMatching is the set of issues that every clause of the query describes.
func (s Selection) issuesMatching(q search.Query) (bitset, error) {
	wanted := s.x.outlines.terms.where(termTest{field: is(search.Issue)})
	for _, c := range q.Clauses {
		described, err := s.issuesDescribedBy(c)
		if err != nil {
			return nil, err
		}
		wanted.keep(func(id int) bool { return described.has(id) != c.Negated })
	}
	return wanted, nil
}

// eachIssueDrop visits each drop once for each wanted issue that it is in,
// however many of its reports are.
func (x *Index) eachIssueDrop(f filter, wanted bitset, visit func(issue termID, e entry)) {
	type membership struct {
		issue termID
		drop  int64
	}
	seen := map[membership]bool{}
	for e := range x.matching(f) {
		for _, issue := range x.outlineOf(e).issues {
			if !wanted.has(int(issue)) {
				continue
			}
			if drop, linked := x.drops[e.key]; linked {
				if seen[membership{issue, drop}] {
					continue
				}
				seen[membership{issue, drop}] = true
			}
			visit(issue, e)
		}
	}
}

// countIssues also gives a quicker filter for the reports that it counted.
func (x *Index) countIssues(f filter, wanted bitset) (counts []*issueCount, counted filter) {
	var keys bitset
	byTerm := make([]*issueCount, x.outlines.terms.size)
	x.eachIssueDrop(f, wanted, func(issue termID, e entry) {
		count, here := byTerm[issue], Position{e.at, e.key}
		if count == nil {
			count = &issueCount{
				id: x.outlines.terms.at(issue).value, term: issue, source: x.outlineOf(e).source(),
				firstAt: e.at, latest: here,
			}
			byTerm[issue], counts = count, append(counts, count)
		}
		keys.add(int(e.key))
		count.drops++
		count.firstAt = min(count.firstAt, e.at)
		if newestFirst(here, count.latest) < 0 {
			count.latest = here
		}
	})
	return counts, allOf(withKeyIn(keys))
}
