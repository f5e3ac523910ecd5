package tune

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// The windows that alert rules look at.
const (
	// Recent is the stretch before now that a rule judges.
	Recent = 15 * time.Minute
	// latest is the end of Recent, in which a sudden change shows first.
	latest = 5 * time.Minute
	// Baseline is the stretch before now that says what is usual.
	Baseline = 24 * time.Hour
	// outageLull is how long with no such drop it takes to end an outage.
	outageLull = 2 * time.Minute
)

// Rule names a condition worth an alert.
type Rule string

// The rules. The last four are raised by the inbox's issues and usage, not by figures.
const (
	SuccessFalling Rule = "success_falling"
	GraceCluster   Rule = "grace_cluster"
	MatchDropped   Rule = "match_dropped"
	NewIssue       Rule = "new_issue"
	IssueRegressed Rule = "issue_regressed"
	QuotaFilling   Rule = "quota_filling"
	EventsLost     Rule = "events_lost"
)

// Alarm is how a condition stands.
type Alarm struct {
	Rule Rule
	Text string
	Episode
	FollowUp bool    // it only brings an open alert up to date, and raises none
	Over     bool    // it ends the alert
	Usual    float64 // the success rate that a fall is measured from
}

// Episode tells one occurrence of a condition from the next.
type Episode struct {
	Since time.Time // it is part of an alert that was seen since then, unless that ended before Seen
	Seen  time.Time // when it last held
}

// HoldingAt is the episode of a condition that continues whichever alert is open.
func HoldingAt(now time.Time) Episode { return Episode{Seen: now} }

// Alarms judges a source's captures of the last Baseline. Grace stands in for the grace period
// of a drop that did not give its own. FellFrom is the Usual of the open alert about a fall, or
// zero: a long fall drags the day's rate down with it, and must not pass for a recovery.
func Alarms(population Population, grace Millis, fellFrom float64, now time.Time) []Alarm {
	var usual, earlier, newest tally
	var late lateReturns
	var failures []time.Time
	ago := func(d time.Duration) Millis { return sinceEpoch(now.Add(-d)) }
	usualFrom, recentFrom, latestFrom, recentTo := ago(Baseline), ago(Recent), ago(latest), ago(-Recent)
	for drop := range population.Drops {
		switch {
		case drop.Filed || drop.At < usualFrom || drop.At > recentTo:
			continue
		case drop.At < recentFrom:
			usual.add(drop)
			continue
		case drop.At < latestFrom:
			earlier.add(drop)
		default:
			newest.add(drop)
		}
		if drop.serverFailed() {
			failures = append(failures, timeAt(drop.At))
		}
		if drop.exclusion() == "" && drop.returned() {
			late.add(drop.graceNeeded(), cmp.Or(drop.Grace, grace))
		}
	}
	success := func(t *tally) Rate { return RateOf(t.resumed, t.tried) }
	return slices.Concat(
		successAlarms(success(&usual), success(&earlier), success(&newest), fellFrom, now),
		clusterAlarms(late, now),
		outages(failures, now),
	)
}

// A fall ends nearer to the usual rate than it starts, so that a rate on the line does not flap.
const fallStarts, fallEnds = 0.05, 0.04

// successAlarms takes the success rates of the day, and of Recent before and within latest.
func successAlarms(usual, earlier, newest Rate, fellFrom float64, now time.Time) []Alarm {
	present, window := RateOf(earlier.Count+newest.Count, earlier.Of+newest.Of), Recent
	if newest.Of >= smallestSample && !newest.Agrees(earlier) {
		present, window = newest, latest
	}
	if present.Of < smallestSample {
		return nil
	}
	alarm := Alarm{Rule: SuccessFalling, Episode: HoldingAt(now), Usual: cmp.Or(fellFrom, usual.Value)}
	recovered := func(rate Rate) bool { return rate.Of >= smallestSample && alarm.Usual-rate.Value < fallEnds }
	fell := usual.Of >= smallestSample && !usual.Agrees(present) && usual.Value-present.Value >= fallStarts
	alarm.Over = recovered(present)
	alarm.FollowUp = !fell || alarm.Over || recovered(newest)
	alarm.Text = fmt.Sprintf("In the last %.0f minutes, %s of %s returning players resumed, against %s over the day before.",
		window.Minutes(), percent(present.Value), count(present.Of), percent(alarm.Usual))
	return []Alarm{alarm}
}

func clusterAlarms(late lateReturns, now time.Time) []Alarm {
	if late.returns < smallestSample {
		return nil
	}
	// A cluster is over once half as many narrow misses again would still make none.
	larger := late
	larger.narrowly, larger.late = late.narrowly*3/2, late.late+late.narrowly/2
	return []Alarm{{
		Rule: GraceCluster, Episode: HoldingAt(now), FollowUp: !late.clustered(), Over: !larger.clustered(),
		Text: fmt.Sprintf("In the last %.0f minutes, %s of %s returning players came back just after their grace period had ended.",
			Recent.Minutes(), count(late.narrowly), count(late.returns)),
	}}
}

// outages gives an alarm for each burst of drops that the server caused.
func outages(failures []time.Time, now time.Time) (alarms []Alarm) {
	const smallestMatch = 3
	slices.SortFunc(failures, time.Time.Compare)
	first := 0
	for last, at := range failures {
		if last+1 < len(failures) && failures[last+1].Sub(at) <= outageLull {
			continue
		}
		if players := last + 1 - first; players >= smallestMatch {
			alarms = append(alarms, Alarm{
				Rule: MatchDropped, Episode: Episode{Since: failures[first].Add(-outageLull), Seen: at},
				Over: now.Sub(at) > outageLull,
				Text: fmt.Sprintf("%s players were dropped by a server failure or along with most of their match.",
					count(players)),
			})
		}
		first = last + 1
	}
	return alarms
}
