package journal

import (
	"cmp"
	"slices"

	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// span is a stretch of time whose drops must be stamped again.
type span struct {
	since, until watch.Instant
}

// staleSpans are the times whose stamps may differ now that some marks have gone and others have come.
func staleSpans(gone, come watch.Marks) (spans []span) {
	for _, drop := range slices.Concat(gone.Drops, come.Drops) {
		spans = append(spans, span{drop.At.Add(-watch.CrowdReach), drop.At.Add(watch.CrowdReach)})
	}
	// A stay that only got another end changes nothing before the earlier of the two.
	ends := map[watch.Stay]watch.Instant{}
	for _, stay := range slices.Concat(gone.Stays, come.Stays) {
		end := stay.Until
		stay.Until = 0
		if other, twice := ends[stay]; twice {
			spans = append(spans, span{since: min(end, other), until: max(end, other).Add(watch.CrowdReach)})
			delete(ends, stay)
		} else {
			ends[stay] = end
		}
	}
	for stay, end := range ends {
		if stay.Joined {
			end = max(end, stay.Since.Add(watch.JoinReach))
		}
		spans = append(spans, span{since: stay.Since, until: max(end, stay.Since).Add(watch.CrowdReach)})
	}
	return spans
}

// merged joins the spans that overlap, and puts them in order.
func merged(spans []span) (joined []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.since, b.since) })
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && s.since <= joined[last].until {
			joined[last].until = max(joined[last].until, s.until)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

func insertSpan(tx *store.Tx, source string, s span) error {
	return tx.Exec("INSERT INTO stale_spans VALUES (?, ?, ?)", source, s.since, s.until)
}
