package tune

import "github.com/rejoin-console/rejoin/backend/reconnect"

const gapUnknown = "gap_unknown"

// exclusion says why no policy would have changed a drop, or is "" for a drop
// that the what-if counts.
func (d *Drop) exclusion() string {
	switch d.Outcome {
	case reconnect.OutcomeResumed, reconnect.OutcomeReturned, reconnect.OutcomeStartedOver, reconnect.OutcomeNeverReturned:
	case reconnect.OutcomeRefused:
		if d.Reason != reconnect.GraceExpired && d.Reason != reconnect.TokenExpired {
			return "other_refusal"
		}
	case reconnect.OutcomeEnded, reconnect.OutcomeNoDrop, reconnect.OutcomeStuck:
		return string(d.Outcome)
	default:
		return string(reconnect.OutcomeUnknown)
	}
	switch {
	case d.Bug && !d.resumed():
		return "bug"
	case d.broken&retried != 0 && !d.resumed():
		return "client_gave_up"
	case d.returned() && d.Gap == Unknown:
		return gapUnknown
	}
	return ""
}

// returned reports whether the player of a counted drop came back.
func (d *Drop) returned() bool { return d.Outcome != reconnect.OutcomeNeverReturned }

// savedBy reports whether a counted drop would have resumed under the limits.
func (d *Drop) savedBy(limits Limits) bool {
	return d.returned() && d.graceNeeded() <= limits.Grace && d.lifetimeNeeded() <= limits.TokenLifetime
}

// Limits are the two terms that the what-if varies.
type Limits struct {
	Grace         Millis `json:"grace_ms"`
	TokenLifetime Millis `json:"token_lifetime_ms"`
}

// LimitsOf picks the limits out of a player's terms.
func LimitsOf(terms reconnect.Terms) Limits {
	return Limits{Grace: terms.Grace, TokenLifetime: terms.TokenLifetime}
}

// Projection is what some limits would have done to some drops.
type Projection struct {
	Drops    int    `json:"drops" doc:"Drops that a policy can change."`
	Returned int    `json:"returned" doc:"Those whose player came back."`
	Saved    int    `json:"saved" doc:"Those who would have resumed."`
	IdleSlot Millis `json:"idle_slot_ms" doc:"The time that slots would have been held empty, summed over the drops."`
	Share    Rate   `json:"share" doc:"Saved, of those who came back."`
}

func (p *Projection) add(drop *Drop, limits Limits) {
	p.Drops++
	if drop.returned() {
		p.Returned++
	}
	if drop.savedBy(limits) {
		p.Saved++
		p.IdleSlot += drop.graceNeeded()
	} else {
		p.IdleSlot += finite(limits.Grace)
	}
}

// rated fills in the share once every drop has been added.
func (p Projection) rated() Projection {
	p.Share = RateOf(p.Saved, p.Returned)
	return p
}

// Comparison sets the present limits against proposed ones, on the same drops.
type Comparison struct {
	Now      Projection `json:"now"`
	Proposed Projection `json:"proposed"`
}

func (c *Comparison) add(drop *Drop, now, proposed Limits) {
	c.Now.add(drop, now)
	c.Proposed.add(drop, proposed)
}

func (c Comparison) rated() Comparison {
	return Comparison{Now: c.Now.rated(), Proposed: c.Proposed.rated()}
}

func (c Comparison) plus(other Comparison) Comparison {
	return Comparison{Now: c.Now.plus(other.Now), Proposed: c.Proposed.plus(other.Proposed)}
}

func (p Projection) plus(other Projection) Projection {
	return Projection{
		Drops: p.Drops + other.Drops, Returned: p.Returned + other.Returned,
		Saved: p.Saved + other.Saved, IdleSlot: p.IdleSlot + other.IdleSlot,
	}
}

func sum(parts []Comparison) (total Comparison) {
	for _, part := range parts {
		total = total.plus(part)
	}
	return total.rated()
}

// finite is a grace period for sums and axes, in which one that lasts until the match ends counts as nothing.
func finite(grace Millis) Millis {
	if grace == reconnect.Forever {
		return 0
	}
	return grace
}
