package tune

import (
	"cmp"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// termsSeen gathers what the drops say of the limits that they happened under.
type termsSeen struct {
	latest          reconnect.Terms // of the latest return that carries a grace period
	latestAt        Millis
	grace, lifetime admissions // of the returns that do not carry the limit
}

// admissions are returns by what they needed of one limit.
type admissions struct{ resumed, refused durations }

func (t *termsSeen) add(drop *Drop) {
	if drop.Grace != 0 && (t.latest.Grace == 0 || drop.At >= t.latestAt) && (drop.triedToResume() || drop.undecided()) {
		t.latestAt, t.latest.Grace, t.latest.TokenLifetime = drop.At, drop.Grace, drop.TokenLifetime
	}
	if drop.Gap == Unknown {
		return
	}
	if drop.Grace == 0 {
		t.grace.add(drop, reconnect.GraceExpired, drop.graceNeeded())
	}
	if drop.TokenLifetime == 0 && drop.TokenAge != Unknown {
		t.lifetime.add(drop, reconnect.TokenExpired, drop.lifetimeNeeded())
	}
}

func (a *admissions) add(drop *Drop, refusal reconnect.Reason, need Millis) {
	switch {
	case drop.resumed():
		a.resumed.add(need, 0)
	case drop.refusedFor(refusal):
		a.refused.add(need, 0)
	}
}

// terms takes a limit that no drop carries from who was let in and who was not.
// It is zero where that fits the default as well as any other.
func (t *termsSeen) terms() reconnect.Terms {
	usual := reconnect.DefaultPolicy()
	return reconnect.Terms{
		Grace:         cmp.Or(t.latest.Grace, t.grace.bestFit(usual.Grace)),
		TokenLifetime: cmp.Or(t.latest.TokenLifetime, t.lifetime.bestFit(usual.TokenLifetime)),
	}
}

// bestFit is the round limit that contradicts the fewest returns and is nearest to the usual one,
// or zero if that is the usual one.
func (a *admissions) bestFit(usual Millis) Millis {
	contradicted := func(limit Millis) int {
		return a.resumed.total - a.resumed.upTo(limit).count + a.refused.upTo(limit).count
	}
	distance := func(limit Millis) Millis { return max(limit-usual, usual-limit) }
	best, fewest := usual, contradicted(usual)
	for bucket := 1; bucket < max(len(a.resumed.buckets), len(a.refused.buckets)); bucket++ {
		limit := bucketEnd(bucket)
		if count := contradicted(limit); count < fewest || count == fewest && distance(limit) < distance(best) {
			best, fewest = limit, count
		}
	}
	if best == usual {
		return 0
	}
	return best
}

// TermsSeen gives the limits that the drops carry or show, and zero for one that they do not.
func TermsSeen(population Population) reconnect.Terms {
	drops, _ := population.measured()
	var seen termsSeen
	for drop := range drops {
		seen.add(drop)
	}
	return seen.terms()
}
