package inbox

import (
	"context"
	"sync"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// WithPopulation lends use the matching reports as drops, in cohorts that the
// lens tells apart. Other searches may wait for it, so use must not call the inbox.
func (in *Inbox) WithPopulation(ctx context.Context, q search.Query, lens *tune.Lens, use func(tune.Population)) error {
	return in.search(ctx, q, func(x *index, f filter) {
		use(x.population(f, lens))
	})
}

// population notes four bytes for each row of a page with a match. The rest is read in place.
func (x *index) population(f filter, lens *tune.Lens) tune.Population {
	cohorts, cohortOf := newCohorts(x.attributes, lens), make([][]int32, len(x.pages))
	for n, p := range x.pages {
		if f.mayMatchOn(p) {
			cohortOf[n] = cohorts.onPage(p, f)
		}
	}
	blanks, late := x.outlines.blankDrops(), sync.OnceValue(x.lateReturns)
	return tune.Population{Cohorts: cohorts.all, Drops: func(yield func(*tune.Drop) bool) {
		for n, p := range x.pages {
			for i, cohort := range cohortOf[n] {
				if cohort == outside {
					continue
				}
				r := &p.rows[i]
				drop := r.fill(blanks[r.outline], cohort)
				if drop.Outcome == reconnect.OutcomeNeverReturned {
					drop = late().amend(r.key, drop)
				}
				if !yield(drop) {
					return
				}
			}
		}
	}}
}

// blankDrops gives each outline a drop that lacks only its figures. Outlines
// that tuning cannot tell apart share one.
func (o *outlines) blankDrops() []*tune.Drop {
	blanks, distinct := make([]*tune.Drop, len(o.spans)), map[tune.Drop]*tune.Drop{}
	for id, outline := range o.each() {
		drop := o.dropOf(outline)
		if distinct[drop] == nil {
			distinct[drop] = new(drop)
		}
		blanks[id] = distinct[drop]
	}
	return blanks
}

func (o *outlines) dropOf(outline outline) (drop tune.Drop) {
	for _, id := range outline.terms {
		switch t := o.terms.at(id); t.field {
		case search.Kind:
			drop.Filed = t.value == string(reconnect.Filed)
		case search.Outcome:
			drop.Outcome = reconnect.Outcome(t.value)
		case search.Reason:
			drop.Reason = reconnect.Reason(t.value)
		case search.Cause:
			drop.Cause = reconnect.Reason(t.value)
		case search.Finding:
			drop.Note(reconnect.FindingName(t.value), "")
		case search.Class:
			drop.Note("", reconnect.Class(t.value))
		}
	}
	return drop
}

// lateReturns holds, by the key of a capture, the gap of a return that the
// client reported as too late. Some servers refuse those without seeing them.
type lateReturns map[int64]reconnect.Millis

func (x *index) lateReturns() lateReturns {
	late := lateReturns{}
	if len(x.drops) == 0 {
		return late
	}
	filed, expired := x.outlines.with(search.Kind, string(reconnect.Filed)), x.outlines.with(search.Reason, string(reconnect.GraceExpired))
	var linked bitset
	for key := range x.drops {
		linked.add(int(key))
	}
	for e := range x.matching(allOf(filed, expired, withKeyIn(linked))) {
		if gap := e.figures[figureGap]; gap != unknownFigure {
			late[x.captureOf(e)] = reconnect.Millis(gap)
		}
	}
	return late
}

func (late lateReturns) amend(key int64, drop *tune.Drop) *tune.Drop {
	gap, reported := late[key]
	if !reported {
		return drop
	}
	amended := *drop
	amended.Outcome, amended.Reason, amended.Gap = reconnect.OutcomeRefused, reconnect.GraceExpired, gap
	return &amended
}

func (r *row) fill(drop *tune.Drop, cohort int32) *tune.Drop {
	// The unknown figure wraps round to zero, and so comes out as tune.Unknown.
	figure := func(which int) reconnect.Millis { return reconnect.Millis(r.figures[which]+1) + tune.Unknown }
	drop.At, drop.Cohort = reconnect.Millis(r.at), int(cohort)
	drop.Gap, drop.Noticed = figure(figureGap), figure(figureNoticed)
	drop.TokenAge, drop.MatchTime = figure(figureTokenAge), figure(figureMatchTime)
	drop.Grace, drop.TokenLifetime = max(figure(figureGrace), 0), max(figure(figureTokenLifetime), 0)
	return drop
}
