package tune

import (
	"cmp"
	"iter"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// survey is what must be known of the drops before they can be binned and judged.
type survey struct {
	current reconnect.Terms
	gaps    ladder

	// Of the players whom a new grace period would reach:
	longestGrace Millis // of those that their drops happened under
	seesLate     bool   // one was seen to come back too late
}

func surveyOf(drops iter.Seq[*Drop], current reconnect.Terms, limits []cohortLimits) survey {
	s := survey{current: current}
	for drop := range drops {
		if drop.exclusion() != "" || !drop.returned() {
			continue
		}
		s.gaps.add(drop.Gap, 0)
		if own := &limits[drop.Cohort]; own.alongGrace.Grace == moving {
			s.longestGrace = max(s.longestGrace, drop.Grace)
			s.seesLate = s.seesLate || drop.cameLate(cmp.Or(drop.Grace, own.now.Grace))
		}
	}
	return s
}

// cameLate reports whether a returning player found the slot gone.
func (d *Drop) cameLate(grace Millis) bool {
	return !d.resumed() && (d.Reason == reconnect.GraceExpired || d.graceNeeded() > grace)
}
