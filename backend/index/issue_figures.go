package index

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	trendBuckets = 24
	day          = 24 * time.Hour
)

// IssueFigures say how large an issue is, and when and where it happens.
type IssueFigures struct {
	Count         int             `json:"count" doc:"Drops. One with both a capture and a filed report counts once."`
	Players       int             `json:"players"`
	FirstSeen     time.Time       `json:"first_seen"`
	LastSeen      time.Time       `json:"last_seen"`
	Trend         Trend           `json:"trend"`
	Concentration []Concentration `json:"concentration" nullable:"false" doc:"Strongest first; empty if it is spread like all drops."`
}

// Trend is a count of drops in equal steps of time, from the first drop or earlier up to now.
type Trend struct {
	Start  time.Time        `json:"start"`
	Step   reconnect.Millis `json:"step_ms"`
	Counts []int            `json:"counts" nullable:"false"`
}

func newTrend(first, last time.Time) Trend {
	var start time.Time
	var step time.Duration
	for _, step = range []time.Duration{
		time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 6 * time.Hour, day, 7 * day, 30 * day,
	} {
		if start = last.Truncate(step).Add(-(trendBuckets - 1) * step); !start.After(first) {
			break
		}
	}
	return Trend{Start: start, Step: reconnect.MillisOf(step), Counts: make([]int, trendBuckets)}
}

// issueMeasurement gathers one issue's figures.
type issueMeasurement struct {
	*issueCount
	trendStart int64
	players    bitset
	attributes []uint32 // drops with each of the base rate's common values
	base       *baseRate
}

// measureIssues fills in the figures of the issues on one page.
func (x *Index) measureIssues(f filter, shown []*issueCount, now time.Time) {
	var wanted bitset
	byTerm := make([]*issueMeasurement, x.outlines.terms.size)
	for _, count := range shown {
		first, last := time.UnixMilli(count.firstAt).UTC(), time.UnixMilli(count.latest.At).UTC()
		end := now.UTC()
		if last.After(end) {
			end = last
		}
		count.figures = &IssueFigures{Count: count.drops, FirstSeen: first, LastSeen: last, Trend: newTrend(first, end)}
		base := x.baseRateOf(count.source)
		byTerm[count.term] = &issueMeasurement{
			issueCount: count, trendStart: count.figures.Trend.Start.UnixMilli(),
			base: base, attributes: make([]uint32, len(base.values)),
		}
		wanted.add(int(count.term))
	}
	x.eachIssueDrop(f, wanted, func(issue termID, e entry) { byTerm[issue].add(e) })
	for _, count := range shown {
		m := byTerm[count.term]
		count.figures.Concentration = m.base.concentrations(m.attributes, count.drops)
	}
}

func (m *issueMeasurement) add(e entry) {
	if e.player != 0 && m.players.add(int(e.player)) {
		m.figures.Players++
	}
	if trend := &m.figures.Trend; e.at >= m.trendStart {
		trend.Counts[(e.at-m.trendStart)/int64(trend.Step)]++
	}
	for _, id := range e.attributes {
		if places := m.base.places; int(id) < len(places) && places[id] != 0 {
			m.attributes[places[id]-1]++
		}
	}
}
