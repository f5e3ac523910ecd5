package tune

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// DefaultTarget is the share of returning players that advice aims to save.
const DefaultTarget = 0.95

// Question asks what other limits would do.
type Question struct {
	Policy   reconnect.Policy
	Audience map[string]string // the attributes that all these players share
	Assumed  bool              // nobody set that policy, so the drops' own terms say more

	Grace, TokenLifetime *Millis // as proposed; nil stays as it is now

	Target float64 // below 1; zero means DefaultTarget
	Split  string  // an attribute, or "" for no split
}

// Validate names the first figure that is out of range.
func (q Question) Validate() error {
	for _, limit := range []*Millis{q.Grace, q.TokenLifetime} {
		if limit != nil && (*limit < 0 || *limit > 3650*day) {
			return reconnect.Errorf(reconnect.ErrInvalid, "a grace period or token lifetime must be from 0 to 10 years, not %s", *limit)
		}
	}
	if inRange := q.Target >= 0.5 && q.Target <= 0.999; q.Target != 0 && !inRange {
		return reconnect.Errorf(reconnect.ErrInvalid, "the target is a share from 0.5 to 0.999, not %v", q.Target)
	}
	return nil
}

// Tuning answers a Question. Its own point is the proposal's.
type Tuning struct {
	Point
	Now   Point          `json:"now" doc:"The same drops under the present limits."`
	Basis Basis          `json:"basis" enum:"captures,filed"`
	Apart map[string]int `json:"apart" doc:"Reports that no policy would change, by why."`

	Histogram     []Bin   `json:"histogram"`
	LongestGap    Millis  `json:"longest_gap_ms"`
	GraceCurve    []Point `json:"grace_curve" doc:"The what-if at each round grace period, under the proposed token lifetime."`
	LifetimeCurve []Point `json:"lifetime_curve" doc:"The what-if at each round token lifetime, under the proposed grace period."`
	Split         *Split  `json:"split,omitempty"`

	Target  float64  `json:"target"`
	Advice  []Advice `json:"advice"`
	Caveats []Caveat `json:"caveats" doc:"What these drops cannot show."`
}

// Answer runs the what-if.
func Answer(population Population, question Question) Tuning {
	drops, basis := population.measured()
	survey := surveyOf(drops, question)
	now := LimitsOf(survey.current)
	proposed := Limits{
		Grace:         *cmp.Or(question.Grace, &now.Grace),
		TokenLifetime: *cmp.Or(question.TokenLifetime, &now.TokenLifetime),
	}

	// The axis shows both limits and most gaps, but a long tail must not squeeze the rest.
	gaps := newHistogram(max(2*now.Grace, proposed.Grace*5/4, min(survey.gaps.quantile(0.99), 4*now.Grace)))
	curves := curves{proposed: proposed}
	evidence := evidence{survey: survey, target: cmp.Or(question.Target, DefaultTarget)}
	byCohort := make([]Comparison, len(population.Cohorts))
	apart := map[string]int{}
	for drop := range drops {
		if why := drop.exclusion(); why != "" {
			apart[why]++
			continue
		}
		byCohort[drop.Cohort].add(drop, now, proposed)
		if drop.returned() {
			gaps.add(drop)
			curves.add(drop)
			evidence.add(drop)
		}
	}
	all := sum(byCohort)
	evidence.now = all.Now

	tuning := Tuning{
		Point: Point{proposed, all.Proposed}, Now: Point{now, all.Now},
		Basis: basis, Apart: apart,
		Histogram: gaps, LongestGap: survey.gaps.longest,
		GraceCurve:    curves.overGrace(all.Proposed, gaps.end()),
		LifetimeCurve: curves.overLifetime(all.Proposed, max(2*now.TokenLifetime, proposed.TokenLifetime*5/4, gaps.end())),
		Target:        evidence.target,
		Advice:        evidence.advice(),
		Caveats:       evidence.caveats(basis, proposed),
	}
	if overridden := overriddenShare(question.Policy, population.Cohorts, byCohort, now); !question.Assumed && overridden.Count > 0 {
		tuning.Caveats = append(tuning.Caveats, Caveat{"overrides", fmt.Sprintf(
			"Overrides give %s of these drops other limits, but the figures put every drop under the same ones. Filter to an override's players to tune it.",
			percent(overridden.Value))})
	}
	if question.Split != "" {
		tuning.Split = splitOf(question.Split, population.Cohorts, byCohort)
	}
	return tuning
}

func overriddenShare(policy reconnect.Policy, cohorts []reconnect.Attributes, byCohort []Comparison, now Limits) Rate {
	overridden, all := 0, 0
	for i, cohort := range cohorts {
		all += byCohort[i].Now.Drops
		if LimitsOf(policy.For(cohort)) != now {
			overridden += byCohort[i].Now.Drops
		}
	}
	return RateOf(overridden, all)
}

// survey is what must be known of the drops before they can be binned and judged.
type survey struct {
	current      reconnect.Terms
	gaps         ladder
	longestGrace Millis // of those that the drops happened under
	seesLate     bool   // some player was seen to come back too late
}

func surveyOf(drops iter.Seq[*Drop], question Question) survey {
	s := survey{current: question.Policy.For(PlayerWith(question.Audience))}
	var latest Drop
	for drop := range drops {
		if drop.exclusion() != "" || !drop.returned() {
			continue
		}
		s.gaps.add(drop.Gap, 0)
		s.longestGrace = max(s.longestGrace, drop.Grace)
		s.seesLate = s.seesLate || drop.cameLate(cmp.Or(drop.Grace, s.current.Grace))
		if drop.Grace != 0 && !drop.At.Before(latest.At) {
			latest.At, latest.Grace, latest.TokenLifetime = drop.At, drop.Grace, drop.TokenLifetime
		}
	}
	if question.Assumed {
		s.current = reconnect.Terms{Grace: latest.Grace, TokenLifetime: latest.TokenLifetime}.Or(s.current)
	}
	return s
}

// cameLate reports whether a returning player found the slot gone.
func (d *Drop) cameLate(grace Millis) bool {
	return !d.resumed() && (d.Reason == reconnect.GraceExpired || d.graceNeeded() > grace)
}
