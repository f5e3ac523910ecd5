package inbox

import (
	"context"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// WithPopulation lends use the matching reports as drops, in cohorts that the
// lens tells apart. Other searches wait for it, so use must not call the inbox.
func (in *Inbox) WithPopulation(ctx context.Context, q search.Query, lens *tune.Lens, use func(tune.Population)) error {
	return in.search(ctx, q, func(x *index, f filter) {
		use(x.population(f, lens))
	})
}

func (x *index) population(f filter, lens *tune.Lens) tune.Population {
	shapes, late := newShapes(x, lens), sync.OnceValue(x.lateReturns)
	// Four bytes a row say which match and what they are like; the rest is read in place.
	shapeOf := make([]int32, 0, x.rows)
	for _, p := range x.pages {
		for i := range p.rows {
			shape := int32(-1)
			if e := p.entry(i); f.passes(e) {
				shape = shapes.of(e.terms)
			}
			shapeOf = append(shapeOf, shape)
		}
	}
	return tune.Population{Cohorts: shapes.cohorts, Drops: func(yield func(*tune.Drop) bool) {
		rest := shapeOf
		for _, p := range x.pages {
			for i, shape := range rest[:len(p.rows)] {
				if shape >= 0 && !yield(amend(late, p.rows[i].key, p.rows[i].fill(&shapes.drops[shape]))) {
					return
				}
			}
			rest = rest[len(p.rows):]
		}
	}}
}

// lateReturns holds, by the key of a capture, the gap of a return that the
// client reported as too late. Some servers refuse those without seeing them.
type lateReturns map[int64]reconnect.Millis

func (x *index) lateReturns() lateReturns {
	late := lateReturns{}
	if len(x.drops) == 0 {
		return late
	}
	filed := x.terms.where(termTest{is(search.Kind), is(string(reconnect.Filed))})
	expired := x.terms.where(termTest{is(search.Reason), is(string(reconnect.GraceExpired))})
	var linked bitset
	for key := range x.drops {
		linked.add(int(key))
	}
	for e := range x.matching(filter{withKeyIn(linked)}) {
		if gap := e.figures[figureGap]; filed.hasAny(e.terms) && expired.hasAny(e.terms) && gap != unknownFigure {
			late[x.captureOf(e)] = reconnect.Millis(gap)
		}
	}
	return late
}

// amend looks for late returns only once it meets a drop that could have one.
func amend(late func() lateReturns, key int64, drop *tune.Drop) *tune.Drop {
	if drop.Outcome != reconnect.OutcomeNeverReturned {
		return drop
	}
	gap, reported := late()[key]
	if !reported {
		return drop
	}
	amended := *drop
	amended.Outcome, amended.Reason, amended.Gap = reconnect.OutcomeRefused, reconnect.GraceExpired, gap
	return &amended
}

func (r *row) fill(drop *tune.Drop) *tune.Drop {
	figure := func(which int, otherwise reconnect.Millis) reconnect.Millis {
		if r.figures[which] == unknownFigure {
			return otherwise
		}
		return reconnect.Millis(r.figures[which])
	}
	drop.At = time.UnixMilli(r.at)
	drop.Gap, drop.Noticed = figure(figureGap, tune.Unknown), figure(figureNoticed, tune.Unknown)
	drop.TokenAge, drop.MatchTime = figure(figureTokenAge, tune.Unknown), figure(figureMatchTime, tune.Unknown)
	drop.Grace, drop.TokenLifetime = figure(figureGrace, 0), figure(figureTokenLifetime, 0)
	return drop
}
