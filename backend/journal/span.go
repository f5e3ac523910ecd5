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
	ends := map[watch.Stay][]watch.Instant{} // of the stays that have gone, by all else about them
	for _, stay := range gone.Stays {
		ends[endless(stay)] = append(ends[endless(stay)], stay.Until)
	}
	for _, stay := range come.Stays {
		if old := ends[endless(stay)]; len(old) > 0 {
			spans = append(spans, span{min(stay.Until, old[0]), max(stay.Until, old[0]).Add(watch.CrowdReach)})
			ends[endless(stay)] = old[1:]
		} else {
			spans = append(spans, reachOf(stay))
		}
	}
	for stay, unmatched := range ends {
		for _, stay.Until = range unmatched {
			spans = append(spans, reachOf(stay))
		}
	}
	return spans
}

func endless(stay watch.Stay) watch.Stay {
	stay.Until = 0
	return stay
}

// reachOf is the time in which a stay counts towards stamps.
func reachOf(stay watch.Stay) span {
	end := max(stay.Since, stay.Until)
	if stay.Joined {
		end = max(end, stay.Since.Add(watch.JoinReach))
	}
	return span{stay.Since, end.Add(watch.CrowdReach)}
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
