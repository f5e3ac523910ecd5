package reconnect

import "cmp"

// WhileAway says whether an absent player can be hurt.
type WhileAway string

// The while-away rules.
const (
	Shielded   WhileAway = "shielded"
	Vulnerable WhileAway = "vulnerable"
)

// Terms are the values that govern one player's reconnect. A zero field is
// inherited in an override. Anywhere else nobody has stated it, and it is no evidence.
type Terms struct {
	Grace            Millis    `json:"grace_ms,omitempty" doc:"How long a slot is held, from when the server notices the drop."`
	TokenLifetime    Millis    `json:"token_lifetime_ms,omitempty" doc:"How long a token is good, from when it was issued."`
	TokenRenew       Millis    `json:"token_renew_ms,omitempty" doc:"How often a connected player gets a new token."`
	HeartbeatTimeout Millis    `json:"heartbeat_timeout_ms,omitempty" doc:"The silence after which the server counts a link as lost."`
	WhileAway        WhileAway `json:"while_away,omitempty" enum:"shielded,vulnerable"`
}

// Or fills the zero fields of t from fallback.
func (t Terms) Or(fallback Terms) Terms {
	return Terms{
		Grace:            cmp.Or(t.Grace, fallback.Grace),
		TokenLifetime:    cmp.Or(t.TokenLifetime, fallback.TokenLifetime),
		TokenRenew:       cmp.Or(t.TokenRenew, fallback.TokenRenew),
		HeartbeatTimeout: cmp.Or(t.HeartbeatTimeout, fallback.HeartbeatTimeout),
		WhileAway:        cmp.Or(t.WhileAway, fallback.WhileAway),
	}
}

// Policy is a source's terms, with the exceptions to them.
type Policy struct {
	Terms
	Overrides []Override `json:"overrides" doc:"Each value comes from the first override that matches the player and sets it."`
}

// DefaultPolicy is the policy of a source that nobody has tuned.
func DefaultPolicy() Policy {
	return Policy{
		Terms: Terms{
			Grace:            30_000,
			TokenLifetime:    300_000,
			TokenRenew:       60_000,
			HeartbeatTimeout: 8_000,
			WhileAway:        Shielded,
		},
		Overrides: []Override{},
	}
}

// For gives the terms that apply to a player.
func (p Policy) For(player Attributes) Terms {
	var terms Terms
	for _, override := range p.Overrides {
		if override.Matches(player) {
			terms = terms.Or(override.Terms)
		}
	}
	return terms.Or(p.Terms)
}
