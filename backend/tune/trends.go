package tune

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const maxPeriods = 60

// Trends says how drops went over time, and why they happened.
type Trends struct {
	Basis     Basis         `json:"basis" enum:"captures,filed"`
	Step      Millis        `json:"step_ms" doc:"The length of each period."`
	Periods   []Period      `json:"periods"`
	Overall   Period        `json:"overall"`
	Promises  []PromiseRate `json:"promises" doc:"Over all the periods."`
	MatchTime MatchTimes    `json:"match_time"`
}

// Period sums up the drops of a stretch of time.
type Period struct {
	From         time.Time `json:"from"`
	Success      Rate      `json:"success" doc:"Resumed, of the players who came back to a match that still wanted them."`
	CleanRestore Rate      `json:"clean_restore" doc:"Restores shown to be right, of those shown to be right or wrong."`
	Gaps         int       `json:"gaps" doc:"Returns that give their gap. With none, the percentiles mean nothing."`
	GapP50       Millis    `json:"gap_p50_ms" doc:"Gap percentiles are rounded up, to a second at the usual sizes."`
	GapP90       Millis    `json:"gap_p90_ms"`
	GapP99       Millis    `json:"gap_p99_ms"`
	Ends         Ends      `json:"ends"`
}

// Ends counts session ends by cause.
type Ends struct {
	Recovered     int `json:"network_recovered" doc:"The player's own network failed, and they resumed."`
	Lost          int `json:"network_lost" doc:"The player's own network failed, and they did not."`
	Timeout       int `json:"timeout" doc:"The server gave up on a silent link."`
	ServerFailure int `json:"server_failure"`
	Removed       int `json:"removed_by_logic"`
	Other         int `json:"other" doc:"The match ended, or the evidence stops short."`
}

func (e *Ends) add(drop *Drop) {
	switch {
	case drop.Outcome == reconnect.OutcomeNoDrop:
	case drop.serverFailed():
		e.ServerFailure++
	case drop.Cause.Meaning() == reconnect.Kicked || drop.Reason.Meaning() == reconnect.Kicked:
		e.Removed++
	case drop.Cause == reconnect.Timeout:
		e.Timeout++
	case drop.resumed():
		e.Recovered++
	case drop.triedToResume() || !drop.returned():
		e.Lost++
	default:
		e.Other++
	}
}

func (e Ends) plus(other Ends) Ends {
	return Ends{
		e.Recovered + other.Recovered, e.Lost + other.Lost, e.Timeout + other.Timeout,
		e.ServerFailure + other.ServerFailure, e.Removed + other.Removed, e.Other + other.Other,
	}
}

// tally accumulates a Period.
type tally struct {
	tried, resumed  int
	restores, clean int // those shown to be right or wrong, and the right ones
	gaps            durations
	ends            Ends
}

func (t *tally) add(drop *Drop) {
	t.ends.add(drop)
	switch {
	case drop.BadRestore || drop.broken&restored != 0:
		t.restores++
	case drop.kept&restored != 0:
		t.restores, t.clean = t.restores+1, t.clean+1
	}
	if drop.Gap != Unknown && (drop.triedToResume() || drop.undecided()) {
		t.gaps.add(drop.Gap, 0)
	}
	if drop.triedToResume() {
		t.tried++
	}
	if drop.resumed() {
		t.resumed++
	}
}

func (t *tally) merge(other *tally) {
	t.tried, t.resumed = t.tried+other.tried, t.resumed+other.resumed
	t.restores, t.clean = t.restores+other.restores, t.clean+other.clean
	t.gaps.merge(&other.gaps)
	t.ends = t.ends.plus(other.ends)
}

func (t *tally) period(from time.Time) Period {
	return Period{
		From: from, Success: RateOf(t.resumed, t.tried), CleanRestore: RateOf(t.clean, t.restores),
		Gaps: t.gaps.total, GapP50: t.gaps.quantile(0.5), GapP90: t.gaps.quantile(0.9), GapP99: t.gaps.quantile(0.99),
		Ends: t.ends,
	}
}

// Captured sums up a population's captures as one period.
func Captured(population Population) Period {
	var all tally
	for drop := range population.Drops {
		if !drop.Filed {
			all.add(drop)
		}
	}
	return all.period(time.Time{})
}

// TrendsOf divides the time that the drops span into even periods.
func TrendsOf(population Population) Trends {
	drops, basis := population.measured()
	var first, last Millis // since the Unix epoch
	var matchTimes durations
	seen := false
	for drop := range drops {
		if !seen {
			first, last, seen = drop.At, drop.At, true
		}
		first, last = min(first, drop.At), max(last, drop.At)
		if drop.MatchTime != Unknown {
			matchTimes.add(drop.MatchTime, 0)
		}
	}
	step := binWidth(max(last-first, 10*minute), maxPeriods)
	first -= (first%step + step) % step
	trends := Trends{Basis: basis, Step: step, Periods: []Period{}, MatchTime: newMatchTimes(&matchTimes)}

	var tallies []tally
	var promises promiseTally
	if seen {
		tallies = make([]tally, (last-first)/step+1)
	}
	for drop := range drops {
		tallies[(drop.At-first)/step].add(drop)
		trends.MatchTime.add(drop)
		promises.add(drop)
	}
	startOf := func(period int) time.Time { return timeAt(first + Millis(period)*step) }
	var overall tally
	for i := range tallies {
		overall.merge(&tallies[i])
		trends.Periods = append(trends.Periods, tallies[i].period(startOf(i)))
	}
	trends.Overall = overall.period(startOf(0))
	trends.Promises = promises.rates()
	trends.MatchTime.findSpike()
	return trends
}
