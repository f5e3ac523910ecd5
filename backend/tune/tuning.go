package tune

import (
	"cmp"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Tuning answers a Question. Its own point is the proposal's.
type Tuning struct {
	Point
	Now     Point          `json:"now" doc:"The same drops under the present limits."`
	Present []Present      `json:"present" doc:"The limits that each part of the audience has now. Those in now are the shortest."`
	Basis   Basis          `json:"basis" enum:"captures,filed"`
	Apart   map[string]int `json:"apart" doc:"Reports that no policy would change, by why: their outcome, or other_refusal, bug, client_gave_up or gap_unknown."`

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
	survey := surveyOf(drops, len(population.Cohorts))
	evidence := evidence{target: cmp.Or(question.Target, DefaultTarget), gaps: survey.gaps}
	if question.Assumed {
		question.Policy.Terms = survey.terms.terms().Or(question.Policy.Terms)
		evidence.guessed = survey.terms.latest.Grace == 0
	}
	limits := question.limitsOf(population.Cohorts)
	now, proposed := LimitsOf(question.present()), question.proposed()
	evidence.current, evidence.visibility = question.present(), survey.visibilityOf(limits)

	// The axis shows both limits and most gaps, but a long tail must not squeeze the rest.
	span := max(2*now.Grace, min(evidence.gaps.quantile(0.99), 4*now.Grace))
	if now.Grace == reconnect.Forever {
		// Nobody is too late, so no return is hidden.
		span, evidence.seesLate = max(2*evidence.gaps.quantile(0.99), minute), true
	}
	gaps := newHistogram(max(span, finite(proposed.Grace)*5/4))
	byCohort, curvesByCohort := make([]Comparison, len(limits)), make([]curves, len(limits))
	apart := map[string]int{}
	for drop := range drops {
		if why := drop.exclusion(); why != "" {
			apart[why]++
			evidence.addApart(drop, why)
			continue
		}
		own, curves := &limits[drop.Cohort], &curvesByCohort[drop.Cohort]
		byCohort[drop.Cohort].add(drop, own.now, own.proposed)
		curves.grace.add(drop, own.alongGrace)
		curves.lifetime.add(drop, own.alongLifetime)
		if drop.returned() {
			gaps.add(drop)
		}
		evidence.add(drop, own)
	}

	all, curves := sum(byCohort), merged(curvesByCohort, func(int) bool { return true })
	evidence.finish(all.Now)
	graces := stepsUpTo(gaps.end())
	lifetimes := stepsUpTo(max(2*now.TokenLifetime, proposed.TokenLifetime*5/4, gaps.end()))
	tuning := Tuning{
		Point: Point{proposed, all.Proposed}, Now: Point{now, all.Now},
		Present: question.presentByAudience(), Basis: basis, Apart: apart,
		Histogram: gaps, LongestGap: evidence.gaps.longest,
		GraceCurve:    curves.grace.points(graces, Limits{moving, proposed.TokenLifetime}),
		LifetimeCurve: curves.lifetime.points(lifetimes, Limits{proposed.Grace, moving}),
		Target:        evidence.target,
		Advice:        evidence.advice(),
		Caveats:       evidence.caveats(basis, proposed),
	}
	if question.Split != "" {
		tuning.Split = splitOf(question.Split, population.Cohorts, byCohort)
		for _, group := range tuning.Split.rows() {
			curves := merged(curvesByCohort, func(cohort int) bool { return group.cohorts[cohort] })
			group.AlongGrace, group.AlongLifetime = curves.grace.trace(graces), curves.lifetime.trace(lifetimes)
		}
	}
	return tuning
}
