package index

import (
	"sync"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// Population gives the reports as drops, in cohorts that the lens tells apart. It notes
// four bytes for each row of a page with a match, and reads the rest in place.
func (s Selection) Population(lens *tune.Lens) (tune.Population, error) {
	x, f := s.x, s.filter
	cohorts, cohortOf := newCohorts(x.attributes, lens), make([][]int32, len(x.pages))
	if err := s.eachOnDisk(cohorts.noteOnDisk); err != nil {
		return tune.Population{}, err
	}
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
	}}, nil
}

// blankDrops gives each outline a drop that lacks only its figures. Outlines
// that tuning cannot tell apart share one.
func (o *outlines) blankDrops() []*tune.Drop {
	blanks, distinct := make([]*tune.Drop, len(o.spans)), map[tune.Drop]*tune.Drop{}
	for id, outline := range o.each() {
		drop := tune.DropOf(o.reportOf(outline))
		if distinct[drop] == nil {
			distinct[drop] = new(drop)
		}
		blanks[id] = distinct[drop]
	}
	return blanks
}

// lateReturns holds, by the key of a capture, the gap of a return that the
// client reported as too late. Some servers refuse those without seeing them.
type lateReturns map[int64]reconnect.Millis

func (x *Index) lateReturns() lateReturns {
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
	if r.figures[figureGrace] == longestFigure { // no policy allows a longer one that ends
		drop.Grace = reconnect.Forever
	}
	return drop
}
