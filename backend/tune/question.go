package tune

import (
	"cmp"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// DefaultTarget is the share of returning players that advice aims to save.
const DefaultTarget = 0.95

// longestLimit is the most that a question may propose.
const longestLimit = 3650 * day

// Question asks what would come of applying other limits to an audience.
type Question struct {
	Policy   reconnect.Policy
	Audience Audience
	Assumed  bool // nobody set that policy, so the drops' own terms say more

	Grace, TokenLifetime *Millis // as proposed; nil stays as it is now

	Target float64 // below 1; zero means DefaultTarget
	Split  string  // an attribute, or "" for no split
}

// Validate names the first figure that is out of range.
func (q Question) Validate() error {
	for _, limit := range []*Millis{q.Grace, q.TokenLifetime} {
		if limit != nil && (*limit < 0 || *limit > longestLimit) && (limit != q.Grace || *limit != reconnect.Forever) {
			return reconnect.Errorf(reconnect.ErrInvalid,
				"a grace period or token lifetime must be from 0 to 10 years, not %s", *limit)
		}
	}
	if inRange := q.Target >= 0.5 && q.Target <= 0.999; q.Target != 0 && !inRange {
		return reconnect.Errorf(reconnect.ErrInvalid, "the target is a share from 0.5 to 0.999, not %v", q.Target)
	}
	return nil
}

// Lens sees the attributes that the answer depends on.
func (q Question) Lens() *Lens { return NewLens(q.Split, q.policyMoving(true, true)) }

// present is the terms of the audience. Where its parts differ, it has the shortest limits.
func (q Question) present() reconnect.Terms {
	if len(q.Audience) == 0 {
		return q.Policy.Terms
	}
	terms := q.Policy.For(PlayerWith(q.Audience[0]))
	for _, part := range q.presentByAudience() {
		terms.Grace, terms.TokenLifetime = min(terms.Grace, part.Grace), min(terms.TokenLifetime, part.TokenLifetime)
	}
	return terms
}

// Present is the limits that some players have now.
type Present struct {
	Audience string `json:"audience" doc:"As in \"platform ios\"."`
	Limits
}

func (q Question) presentByAudience() []Present {
	parts := []Present{}
	for _, when := range q.Audience {
		parts = append(parts, Present{reconnect.Override{When: when}.Audience(), LimitsOf(q.Policy.For(PlayerWith(when)))})
	}
	return parts
}

// moving stands in a policy for a limit that is yet to be chosen, to find out
// which players it would reach. No drop is saved under it.
const moving Millis = -1

// at fills in whichever limits are moving.
func (l Limits) at(values Limits) Limits {
	if l.Grace == moving {
		l.Grace = values.Grace
	}
	if l.TokenLifetime == moving {
		l.TokenLifetime = values.TokenLifetime
	}
	return l
}

func (q Question) policyMoving(grace, lifetime bool) reconnect.Policy {
	proposal := Proposal{When: q.Audience}
	if grace {
		proposal.Terms.Grace = moving
	}
	if lifetime {
		proposal.Terms.TokenLifetime = moving
	}
	if !grace && !lifetime {
		return q.Policy
	}
	return proposal.Onto(q.Policy)
}

// cohortLimits are the limits of one cohort in each part of an answer.
type cohortLimits struct{ now, proposed, alongGrace, alongLifetime Limits }

// limitsOf gives each cohort the limits that applying the proposal would, so
// that an override which it does not replace keeps its players.
func (q Question) limitsOf(cohorts []reconnect.Attributes) []cohortLimits {
	grace, lifetime := q.Grace != nil, q.TokenLifetime != nil
	applied, alongGrace, alongLifetime := q.policyMoving(grace, lifetime), q.policyMoving(true,
		lifetime), q.policyMoving(grace, true)
	proposed := q.proposed()
	limits := make([]cohortLimits, len(cohorts))
	for i, cohort := range cohorts {
		limits[i] = cohortLimits{
			now:           LimitsOf(q.Policy.For(cohort)),
			proposed:      LimitsOf(applied.For(cohort)).at(proposed),
			alongGrace:    LimitsOf(alongGrace.For(cohort)).at(Limits{moving, proposed.TokenLifetime}),
			alongLifetime: LimitsOf(alongLifetime.For(cohort)).at(Limits{proposed.Grace, moving}),
		}
	}
	return limits
}

func (q Question) proposed() Limits {
	now := q.present()
	return Limits{Grace: *cmp.Or(q.Grace, &now.Grace), TokenLifetime: *cmp.Or(q.TokenLifetime, &now.TokenLifetime)}
}
