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
	// Baseline is the stretch before now that says what is usual.
	Baseline = 24 * time.Hour
	// outageLull is how long with no such drop it takes to end an outage.
	outageLull = 2 * time.Minute
)

// Rule names a condition worth an alert.
type Rule string

// The rules. The last three are raised by the inbox's issues and usage, not by figures.
const (
	SuccessFalling Rule = "success_falling"
	GraceCluster   Rule = "grace_cluster"
	MatchDropped   Rule = "match_dropped"
	NewIssue       Rule = "new_issue"
	IssueRegressed Rule = "issue_regressed"
	QuotaFilling   Rule = "quota_filling"
	EventsLost     Rule = "events_lost"
)

// Alarm is a condition that holds.
type Alarm struct {
	Rule Rule
	Text string
	Episode
}

// Episode tells one occurrence of a condition from the next.
type Episode struct {
	Since time.Time // it is the same as any other that was seen since then
	Seen  time.Time // when it last held
}

// HoldingAt is the episode of a condition that is over once it has not held for Recent.
func HoldingAt(now time.Time) Episode { return Episode{Since: now.Add(-Recent), Seen: now} }

// Alarms judges a source's captures of the last Baseline. Grace stands in for
// the grace period of a drop that did not give its own.
func Alarms(population Population, grace Millis, now time.Time) []Alarm {
	var usual, recent tally
	var late lateReturns
	var failures []time.Time
	usualFrom, recentFrom, recentTo := sinceEpoch(now.Add(-Baseline)), sinceEpoch(now.Add(-Recent)), sinceEpoch(now.Add(Recent))
	for drop := range population.Drops {
		switch {
		case drop.Filed || drop.At < usualFrom || drop.At > recentTo:
		case drop.At < recentFrom:
			usual.add(drop)
		default:
			recent.add(drop)
			if drop.serverFailed() {
				failures = append(failures, timeAt(drop.At))
			}
			if drop.exclusion() == "" && drop.returned() {
				late.add(drop.graceNeeded(), cmp.Or(drop.Grace, grace))
			}
		}
	}

	var alarms []Alarm
	raise := func(rule Rule, format string, args ...any) {
		alarms = append(alarms, Alarm{rule, fmt.Sprintf("In the last %.0f minutes, ", Recent.Minutes()) + fmt.Sprintf(format, args...), HoldingAt(now)})
	}
	if was, is := RateOf(usual.resumed, usual.tried), RateOf(recent.resumed, recent.tried); rateFell(was, is) {
		raise(SuccessFalling, "%s of %s returning players resumed, down from %s over the day before.",
			percent(is.Value), count(is.Of), percent(was.Value))
	}
	if late.returns >= smallestSample && late.clustered() {
		raise(GraceCluster, "%s of %s returning players came back just after their grace period had ended.",
			count(late.narrowly), count(late.returns))
	}
	return append(alarms, outages(failures)...)
}

// outages gives an alarm for each burst of drops that the server caused.
func outages(failures []time.Time) (alarms []Alarm) {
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
				Text: fmt.Sprintf("%s players were dropped by a server failure or along with most of their match.", count(players)),
			})
		}
		first = last + 1
	}
	return alarms
}

// rateFell reports a fall that is both beyond chance and large enough to act on.
func rateFell(was, is Rate) bool {
	const worthActingOn = 0.05
	return min(was.Of, is.Of) >= smallestSample && !was.Agrees(is) && was.Value-is.Value >= worthActingOn
}
