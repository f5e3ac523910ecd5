package tune

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Advice is one thing worth doing, with the figures that say so.
type Advice struct {
	Kind  string          `json:"kind" enum:"grace,trial,token_lifetime,token_kicks,cluster,heartbeat,clients_give_up"`
	Text  string          `json:"text"`
	Terms reconnect.Terms `json:"terms,omitzero" required:"false" doc:"The values to set, if any."`
}

func count(n int) string { return humanize.Comma(int64(n)) }

func advise(kind string, terms reconnect.Terms, format string, args ...any) []Advice {
	return []Advice{{Kind: kind, Terms: terms, Text: fmt.Sprintf(format, args...)}}
}

func (e *evidence) advice() []Advice {
	advice := []Advice{}
	if !e.enough() {
		return advice
	}
	for _, rule := range []func() []Advice{e.onTokenKicks, e.onGrace, e.onCluster, e.onHeartbeat, e.onGivingUp} {
		advice = append(advice, rule()...)
	}
	return advice
}

// onGrace finds the shortest grace period that meets the target.
func (e *evidence) onGrace() []Advice {
	needs, who := &e.needs, "who came back"
	if !e.seesLate && e.longestGrace > e.current.Grace && e.underLongest.total >= e.sampleNeeded() {
		// A source that cannot see late returns is judged by the time when its grace period was longest.
		needs, who = &e.underLongest, fmt.Sprintf("who came back while the grace period was %s", e.longestGrace)
	}
	grace := max(needs.quantile(e.target), bucketEnd(1))
	if !e.seesLate && grace <= e.current.Grace {
		if needs == &e.needs {
			return e.offerTrial()
		}
		return append(advise("grace", reconnect.Terms{}, "Of the %s players %s, the present %s would have saved %s.",
			count(needs.total), who, e.current.Grace,
			RateOf(needs.upTo(e.current.Grace).count, needs.total)), e.offerTrial()...)
	}
	saved := needs.upTo(grace)
	terms := reconnect.Terms{Grace: grace}
	var onLifetime []Advice
	switch lifetime := roundUp(saved.peak); {
	case !e.knowsAges():
	case lifetime > e.current.TokenLifetime:
		terms.TokenLifetime = lifetime
		onLifetime = advise("token_lifetime", terms,
			"That grace period needs a token lifetime of %s, up from %s, or tokens expire while their slots are still held.",
			lifetime, e.current.TokenLifetime)
	default:
		onLifetime = advise("token_lifetime", reconnect.Terms{},
			"That grace period needs a token lifetime of %s. The present %s covers it.", lifetime, e.current.TokenLifetime)
	}
	return append(advise("grace", terms,
		"A grace period of %s is the shortest that saves %s of the %s players %s: %s are back in time. It is now %s.",
		grace, percent(e.target), count(needs.total), who, RateOf(saved.count, needs.total), e.current.Grace), onLifetime...)
}

func (e *evidence) offerTrial() []Advice {
	seenUpTo := max(e.current.Grace, e.longestGrace)
	trial := e.current
	trial.Grace = roundUp(2 * seenUpTo)
	terms := reconnect.Terms{Grace: trial.Grace}
	if e.knowsAges() && trial.LifetimeNeeded() > trial.TokenLifetime {
		terms.TokenLifetime = roundUp(trial.LifetimeNeeded())
	}
	return advise("trial", terms,
		"To learn whether players come back later than %s, run a timed trial of %s. It reverts by itself.",
		seenUpTo, trial.Grace)
}

func (e *evidence) onTokenKicks() []Advice {
	if !e.knowsAges() || e.lostToToken < 5 || e.lostToToken <= e.late.late {
		return nil
	}
	lifetime := roundUp(e.needs.upTo(e.current.Grace).peak)
	return advise("token_kicks", reconnect.Terms{TokenLifetime: lifetime},
		"The token lifetime, not the grace period, is what kicks players: "+
			"%s came back to a held slot with an expired token, against %s who came back too late. "+
			"A lifetime of %s, up from %s, lets them in.",
		count(e.lostToToken), count(e.late.late), lifetime, e.current.TokenLifetime)
}

func (e *evidence) onCluster() []Advice {
	if !e.late.clustered() {
		return nil
	}
	grace, miss := e.current.Grace, narrowMiss(e.current.Grace)
	return advise("cluster", reconnect.Terms{Grace: roundUp(grace + miss)},
		"Failures cluster just past the limit: %s of the %s late players missed the %s grace period by %s or less.",
		count(e.late.narrowly), count(e.late.late), grace, miss)
}

func (e *evidence) onHeartbeat() []Advice {
	if e.nearMisses < 10 || 4*e.nearMisses < e.timeouts {
		return nil
	}
	longer := e.current.HeartbeatTimeout + nearMissWindow
	return advise("heartbeat", reconnect.Terms{HeartbeatTimeout: longer},
		"The heartbeat timeout cuts players who would have been back in a moment: "+
			"%s of the %s who timed out and returned did so within %s. A timeout of %s, up from %s, would wait for them.",
		count(e.nearMisses), count(e.timeouts), nearMissWindow, longer, e.current.HeartbeatTimeout)
}

// onGivingUp looks for returns that stop dead, well inside the grace period,
// while many players never return. Returns normally become rare by degrees,
// so a sudden stop points to a client's retry deadline.
func (e *evidence) onGivingUp() []Advice {
	cliff := e.gaps.longest
	nearCliff := e.gaps.total - e.gaps.upTo(cliff*4/5).count
	lost := RateOf(e.now.Drops-e.now.Returned, e.now.Drops)
	if cliff > e.current.Grace*3/4 || e.current.Grace == reconnect.Forever ||
		nearCliff < max(10, e.gaps.total/100) || lost.Value < 0.05 {
		return nil
	}
	return advise("clients_give_up", reconnect.Terms{},
		"Clients seem to give up before the grace period ends: "+
			"returns stop dead at %s though slots are held for %s, and %s of players never come back. "+
			"Make the client retry for the whole grace period.",
		cliff, e.current.Grace, percent(lost.Value))
}
