package tune

import (
	"iter"
	"math"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// survey is what must be known of the drops before they can be binned and judged.
type survey struct {
	gaps     durations
	latest   latestTerms
	byCohort []visibility
}

// visibility is how far past the drop some players' returns were seen.
type visibility struct {
	longestGrace Millis // of those that their drops happened under
	seesLate     bool   // one was seen to come back too late
	longestLoss  Millis // the most grace needed by one who was lost, under a grace period that is not given
}

func surveyOf(drops iter.Seq[*Drop], cohorts int) survey {
	s := survey{latest: noTerms(), byCohort: make([]visibility, cohorts)}
	for drop := range drops {
		s.latest.add(drop)
		if drop.exclusion() == "" && drop.returned() {
			s.gaps.add(drop.Gap, 0)
			s.byCohort[drop.Cohort].add(drop)
		}
	}
	return s
}

func (s *visibility) add(drop *Drop) {
	s.longestGrace = max(s.longestGrace, drop.Grace)
	switch {
	case drop.resumed():
	case drop.Reason == reconnect.GraceExpired || drop.Grace != 0 && drop.graceNeeded() > drop.Grace:
		s.seesLate = true
	case drop.Grace == 0 && !drop.undecided():
		s.longestLoss = max(s.longestLoss, drop.graceNeeded())
	}
}

// visibilityOf covers the players whom a new grace period would reach.
func (s *survey) visibilityOf(limits []cohortLimits) (all visibility) {
	for cohort, own := range limits {
		if seen := s.byCohort[cohort]; own.alongGrace.Grace == moving {
			all.longestGrace = max(all.longestGrace, seen.longestGrace)
			all.seesLate = all.seesLate || seen.seesLate || seen.longestLoss > own.now.Grace
		}
	}
	return all
}

// latestTerms follows the limits of the latest return that carries a grace period.
type latestTerms struct {
	at Millis
	reconnect.Terms
}

func noTerms() latestTerms { return latestTerms{at: math.MinInt64} }

func (l *latestTerms) add(drop *Drop) {
	if drop.Grace != 0 && drop.At >= l.at && (drop.triedToResume() || drop.undecided()) {
		l.at, l.Grace, l.TokenLifetime = drop.At, drop.Grace, drop.TokenLifetime
	}
}

// TermsSeen gives the limits of the latest return that carries a grace period,
// and no terms if none does.
func TermsSeen(population Population) reconnect.Terms {
	drops, _ := population.measured()
	latest := noTerms()
	for drop := range drops {
		latest.add(drop)
	}
	return latest.Terms
}
