package lab

import (
	"cmp"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
	"github.com/rejoin-console/rejoin/sim/arena"
)

// policies lists the terms that the drop may have had. They differ in the
// heartbeat timeout: a game has one at each end and seldom states either, and the
// model has one for both.
func (d derivation) policies() []reconnect.Terms {
	var timeouts []time.Duration
	if stated := d.Policy.HeartbeatTimeout.Duration(); stated != 0 {
		timeouts = append(timeouts, stated)
	}
	timeouts = append(timeouts, d.shownTimeouts()...)
	const usual = 0
	outlasting := (d.gap() + 2*prompt).Truncate(time.Second)
	switch {
	case !d.metOldSession():
		timeouts = append(timeouts, usual)
	case outlasting <= reconnect.DefaultPolicy().HeartbeatTimeout.Duration():
		timeouts = append(timeouts, usual, outlasting)
	default:
		timeouts = append(timeouts, outlasting, usual)
	}

	// A token that expired may have had another lifetime than the policy states.
	lifetimes := []reconnect.Millis{usual}
	if d.Reason == reconnect.TokenExpired {
		lifetimes = append(lifetimes, d.shownTerms().TokenLifetime)
	}

	var policies []reconnect.Terms
	for _, lifetime := range lifetimes {
		for _, timeout := range timeouts {
			terms := reconnect.Terms{HeartbeatTimeout: reconnect.MillisOf(timeout), TokenLifetime: lifetime}
			if terms = terms.Or(d.terms()).Clamped(); !slices.Contains(policies, terms) {
				policies = append(policies, terms)
			}
		}
	}
	return policies
}

// shownTimeouts lists how long the server, and the client, bore with the dead link.
func (d derivation) shownTimeouts() []time.Duration {
	var timeouts []time.Duration
	for _, shown := range []time.Duration{d.serverTimeout(), d.clientTimeout()} {
		// A server notices on a tick, so a timeout shows as up to a tick longer than it is.
		if shown = shown.Truncate(2 * arena.TickLength); shown > 0 {
			timeouts = append(timeouts, shown)
		}
	}
	return timeouts
}

// shownTerms are those that the timeline gives away.
func (d derivation) shownTerms() reconnect.Terms {
	var shown reconnect.Terms
	for _, s := range d.Sessions {
		if held, known := timeline.Between(s.Held(), s.Released); known && s.Released.Reason == reconnect.GraceExpired {
			shown.Grace = reconnect.MillisOf(held)
		}
		if token := timeline.Granted(d.LastGrant(s, time.Time{})); !token.IssuedAt.IsZero() && !token.ExpiresAt.IsZero() {
			shown.TokenLifetime = reconnect.Between(token.IssuedAt, token.ExpiresAt)
		}
	}
	if has(&d.Report, reconnect.FoundHarmedWhileAway) {
		shown.WhileAway = reconnect.Vulnerable
	}
	return shown
}

// terms is the report's policy, completed from what its timeline shows.
func (d derivation) terms() reconnect.Terms {
	terms := d.Policy.Or(d.shownTerms()).Or(d.implied())

	// The token must reach its age unrenewed, whatever the policy says should happen.
	if age := reconnect.MillisOf(d.ageAtDrop()); age >= terms.Or(reconnect.DefaultPolicy().Terms).TokenRenew {
		terms.TokenRenew = age + reconnect.MillisOf(time.Minute)
	}
	// A very young token is older in the replay, and must not expire for that alone.
	if d.TokenAge != nil && terms.TokenLifetime != 0 && terms.TokenLifetime.Duration() < d.dropAt+d.gap()+prompt {
		terms.TokenLifetime += max(reconnect.MillisOf(d.dropAt)-*d.TokenAge, 0)
	}
	// A token that outlived the stated lifetime had a longer one.
	lifetime := cmp.Or(terms.TokenLifetime, reconnect.DefaultPolicy().TokenLifetime).Duration()
	if age := d.ageAtDrop() + d.gap(); d.tokenWasGood() && lifetime < age {
		terms.TokenLifetime = max(d.shownTerms().TokenLifetime, covering(age))
	}
	if has(&d.Report, reconnect.FoundHarmedWhileAway) {
		terms.WhileAway = reconnect.Vulnerable
	}
	return terms
}

// tokenWasGood reports whether a token of known age came back, and no deadline turned it away.
func (d derivation) tokenWasGood() bool {
	return d.TokenAge != nil && (d.Gap != nil || len(d.Returns) > 0) && !has(&d.Report, reconnect.FoundTokenTooShort) &&
		d.Reason != reconnect.TokenExpired && d.Reason != reconnect.GraceExpired
}

// covering is the first whole minute past a span.
func covering(span time.Duration) reconnect.Millis {
	return reconnect.MillisOf(span.Truncate(time.Minute) + time.Minute)
}

// implied has a value in place of each default under which the drop could not have
// ended as it did.
func (d derivation) implied() reconnect.Terms {
	if d.Gap == nil {
		return reconnect.Terms{}
	}
	var terms reconnect.Terms
	defaults := reconnect.DefaultPolicy()
	late := timeline.PastGrace(reconnect.MillisOf(d.gap()), *cmp.Or(d.Noticed, new(reconnect.Millis)), defaults.Grace)
	held := (defaults.Grace + late).Duration()
	switch tooLate := late > 0; {
	case has(&d.Report, reconnect.FoundGraceExpired):
		if !tooLate {
			terms.Grace = reconnect.MillisOf(held / 2)
		}
	case tooLate && (d.Outcome == reconnect.OutcomeResumed || has(&d.Report, reconnect.FoundTokenTooShort)):
		terms.Grace = covering(held)
	}
	switch age, lifetime := d.ageAtDrop()+d.gap(), defaults.TokenLifetime.Duration(); {
	case d.Reason != reconnect.TokenExpired:
		if age >= lifetime {
			terms.TokenLifetime = covering(age)
		}
	case d.TokenAge != nil && (lifetime <= d.ageAtDrop() || lifetime >= age):
		terms.TokenLifetime = reconnect.MillisOf(age - d.gap()/2)
	}
	return terms
}

// serverTimeout is how long the server bore with the dead link, or zero if the
// report does not show it.
func (d derivation) serverTimeout() time.Duration {
	old := d.Old
	silence, timed := timeline.Between(old.Loss(), old.Ended)
	if timed && !old.Ended.Reason.GoodCause() && (silence > prompt || old.Ended.Reason == reconnect.Timeout) {
		return silence
	}
	if d.Noticed != nil && d.Noticed.Duration() > prompt && !d.metOldSession() && !d.Cause.GoodCause() {
		return d.Noticed.Duration()
	}
	return 0
}

// metOldSession reports whether the player was back before the server had noticed
// the drop. Its timeout is then longer than the gap, and Noticed is only the gap.
func (d derivation) metOldSession() bool {
	return d.Noticed != nil && d.Gap != nil && *d.Noticed >= *d.Gap || has(&d.Report, reconnect.FoundRejoinBlocked)
}

// clientTimeout is how long the client bore with the dead link, or zero.
func (d derivation) clientTimeout() time.Duration {
	if silence, _ := timeline.Between(d.Old.Dropped, d.Old.Detected); silence > prompt {
		return silence
	}
	return 0
}
