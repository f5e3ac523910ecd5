package tune

import (
	"iter"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// survey is what must be known of the drops before they can be binned and judged.
type survey struct {
	gaps     durations
	terms    termsSeen
	byCohort []visibility
}

// visibility is how far past the drop some players' returns were seen.
type visibility struct {
	longestGrace Millis // of those that their drops happened under
	seesLate     bool   // one was seen to come back too late
	longestLoss  Millis // the most grace needed by one who was lost, under a grace period that is not given
}

func surveyOf(drops iter.Seq[*Drop], cohorts int) survey {
	s := survey{byCohort: make([]visibility, cohorts)}
	for drop := range drops {
		s.terms.add(drop)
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
