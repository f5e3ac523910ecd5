package inbox

import (
	"cmp"
	"context"

	"github.com/rejoin-console/rejoin/backend/search"
)

// issueCount is what must be known of every issue to sort them.
type issueCount struct {
	id           string
	term, source termID
	drops        int
	firstAt      int64
	latest       position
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
func (x *index) issuesMatching(ctx context.Context, db querier, q search.Query) (bitset, error) {
	wanted := x.outlines.terms.where(termTest{field: is(search.Issue)})
	for _, c := range q.Clauses {
		described, err := x.issuesDescribedBy(ctx, db, c)
		if err != nil {
			return nil, err
		}
		wanted.keep(func(id int) bool { return described.has(id) != c.Negated })
	}
	return wanted, nil
}

// eachIssueDrop visits each drop once for each wanted issue that it is in,
// however many of its reports are.
func (x *index) eachIssueDrop(f filter, wanted bitset, visit func(issue termID, e entry)) {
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
func (x *index) countIssues(f filter, wanted bitset) (counts []*issueCount, counted filter) {
	var keys bitset
	byTerm := make([]*issueCount, x.outlines.terms.size)
	x.eachIssueDrop(f, wanted, func(issue termID, e entry) {
		count, here := byTerm[issue], position{e.at, e.key}
		if count == nil {
			count = &issueCount{id: x.outlines.terms.at(issue).value, term: issue, source: x.outlineOf(e).source(), firstAt: e.at, latest: here}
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
