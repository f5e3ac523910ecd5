package tune

import (
	"fmt"
	"math"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// nearMissWindow is how soon after a heartbeat timeout a return counts as a near miss.
const nearMissWindow = 2 * second

// evidence is what the returns say about the present terms. Advice and caveats
// are read from it.
type evidence struct {
	visibility
	current reconnect.Terms
	gaps    durations
	target  float64
	now     Projection

	guessed    bool // neither a policy nor a drop gives the present grace period
	overridden int  // drops whose grace period an override keeps; advice leaves them out

	needs        durations // returns by the grace they need, with the lifetime they need
	underLongest durations // the same, of those made under the longest grace period
	late         lateReturns
	agesKnown    int
	lostToToken  int  // in time for the slot, too late for the token
	expiredBlind int  // refused for a token whose age is not given
	noGap        Rate // failures, of the returns whose gap is not given
	timeouts     int
	nearMisses   int // timed out, and back within nearMissWindow
}

func (e *evidence) add(drop *Drop, limits *cohortLimits) {
	if limits.alongGrace.Grace != moving {
		e.overridden++
		return
	}
	if !drop.returned() {
		return
	}
	need := drop.graceNeeded()
	if drop.Grace == e.longestGrace {
		e.underLongest.add(need, drop.leastTokenAge())
	} else {
		e.needs.add(need, drop.leastTokenAge())
	}
	e.late.add(need, limits.now.Grace)
	if drop.TokenAge != Unknown {
		e.agesKnown++
		if need <= limits.now.Grace && drop.lifetimeNeeded() > limits.now.TokenLifetime {
			e.lostToToken++
		}
	}
	if drop.expiredAtUnknownAge() {
		e.expiredBlind++
	}
	if drop.Cause == reconnect.Timeout && drop.Noticed != Unknown {
		e.timeouts++
		if need <= nearMissWindow {
			e.nearMisses++
		}
	}
}

// addApart notes a drop that the what-if leaves out.
func (e *evidence) addApart(drop *Drop, why string) {
	if why != gapUnknown {
		return
	}
	e.noGap.Of++
	if drop.triedToResume() && !drop.resumed() {
		e.noGap.Count++
	}
}

// finish follows the last add.
func (e *evidence) finish(now Projection) {
	e.now = now
	e.needs.merge(&e.underLongest)
}

// sampleNeeded is the fewest returns that can support the target: by the rule
// of three, n returns all saved still leave room for a loss of 3/n.
func (e *evidence) sampleNeeded() int {
	return max(smallestSample, int(math.Round(3/(1-e.target))))
}

func (e *evidence) enough() bool { return e.needs.total >= e.sampleNeeded() }

func (e *evidence) knowsAges() bool { return e.agesKnown >= e.sampleNeeded() }

// Caveat is a limit on what the drops can show.
type Caveat struct {
	Kind string `json:"kind" enum:"too_few,filed_only,blind,beyond_evidence,gap_unknown,token_age_unknown,overrides,grace_unknown,forever"`
	Text string `json:"text"`
}

func (e *evidence) caveats(basis Basis, proposed Limits) []Caveat {
	caveats, returns := []Caveat{}, e.needs.total
	say := func(kind, format string, args ...any) {
		caveats = append(caveats, Caveat{kind, fmt.Sprintf(format, args...)})
	}
	if e.noGap.Of > 0 {
		say(gapUnknown, "These figures leave out %s returns that have no gap_ms, of which %s failed. Add that column or field.",
			count(e.noGap.Of), count(e.noGap.Count))
	}
	if !e.enough() {
		say("too_few", "Too few drops to advise on: a target of %s takes %s returning players, and there are %s.",
			percent(e.target), count(e.sampleNeeded()), count(returns))
	}
	if basis == FromFiled {
		say("filed_only",
			"These figures have only filed reports behind them. Those come from unhappy players, "+
				"so the true success rate is likely higher.")
	}
	if e.overridden > 0 {
		say("overrides",
			"Overrides keep their own grace period for %s of these drops, so the advice is for the rest. "+
				"Filter to an override's players to tune it.",
			percent(RateOf(e.overridden, e.now.Drops).Value))
	}
	if returns == 0 {
		return caveats
	}
	if e.guessed {
		say("grace_unknown",
			"These drops do not give their grace period, so the present one is taken to be %s, "+
				"which is a guess. If yours differs, set it in the source's policy first.",
			e.current.Grace)
	}
	if !e.seesLate {
		say("blind",
			"No player is shown to have lost their slot by coming late. This source may be blind to late returns, "+
				"so these figures do not show that %s is long enough.",
			e.current.Grace)
	}
	if e.current.Grace == reconnect.Forever || proposed.Grace == reconnect.Forever {
		say("forever",
			"Under forever, the idle time leaves out the players who are not saved: "+
				"their slots stay empty until the match ends.")
	}
	if proposed.Grace > max(e.current.Grace, roundUp(e.needs.longest)) {
		say("beyond_evidence",
			"A grace period of %s is beyond the longest return seen, which needed %s. "+
				"The drops say nothing about what the extra time would save.",
			proposed.Grace, e.needs.longest)
	}
	if unknown := RateOf(returns-e.agesKnown, returns); unknown.Count > 0 {
		consequence := "The figures may overstate what a token lifetime saves."
		if !e.knowsAges() {
			consequence = "There is no advice on token lifetime without it."
		}
		if e.expiredBlind > 0 {
			consequence = fmt.Sprintf("The %s of them who were refused as token_expired count as lost under every lifetime. %s",
				count(e.expiredBlind), consequence)
		}
		say("token_age_unknown", "%s of returns have no token_age_ms. %s", percent(unknown.Value), consequence)
	}
	return caveats
}

// lateReturns counts the returns that came after the grace period, and those that
// only just missed it or only just made it.
type lateReturns struct{ returns, late, narrowly, justInTime int }

// narrowMiss is how far past a grace period still counts as just past it.
func narrowMiss(grace Millis) Millis { return grace / 5 }

func (l *lateReturns) add(need, grace Millis) {
	l.returns++
	margin := narrowMiss(grace)
	switch {
	case need > grace+margin:
		l.late++
	case need > grace:
		l.late++
		l.narrowly++
	case need > grace-margin:
		l.justInTime++
	}
}

// clustered reports whether narrow misses are many, and either most of the late
// returns or a bump on the slope: a long even tail is no cluster.
func (l lateReturns) clustered() bool {
	return l.narrowly >= 5 && 50*l.narrowly >= l.returns && (2*l.narrowly >= l.late || l.narrowly >= 2*l.justInTime+5)
}
