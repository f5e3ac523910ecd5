package tune

import (
	"maps"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Proposal is new terms for everyone, or for the players who match.
type Proposal struct {
	Terms reconnect.Terms   `json:"terms" doc:"The values to set. The rest stay as they are."`
	When  map[string]string `json:"when,omitempty" maxProperties:"20" doc:"Makes it an override for the players with these attributes."`
}

// Onto gives the policy with the proposal in it. A new override goes first, so
// that it reaches all its players, and it keeps the other terms they had.
func (p Proposal) Onto(policy reconnect.Policy) reconnect.Policy {
	policy.Overrides = slices.Clone(policy.Overrides)
	if len(p.When) == 0 {
		policy.Terms = p.Terms.Or(policy.Terms)
		return policy
	}
	if i := indexOf(policy, p.When); i >= 0 {
		policy.Overrides[i].Terms = p.Terms.Or(policy.Overrides[i].Terms)
		return policy
	}
	override := reconnect.Override{When: p.When, Terms: p.Terms}
	if i := slices.IndexFunc(policy.Overrides, func(o reconnect.Override) bool { return o.Matches(PlayerWith(p.When)) }); i >= 0 {
		override.Terms = p.Terms.Or(policy.Overrides[i].Terms)
	}
	policy.Overrides = slices.Insert(policy.Overrides, 0, override)
	return policy
}

// PlayerWith gives the attributes of a player of whom nothing else is known.
func PlayerWith(when map[string]string) reconnect.Attributes {
	player := reconnect.Attributes{}
	for name, value := range when {
		player[name] = value
	}
	return player
}

func indexOf(policy reconnect.Policy, when map[string]string) int {
	return slices.IndexFunc(policy.Overrides, func(o reconnect.Override) bool {
		return maps.EqualFunc(o.When, when, strings.EqualFold)
	})
}

// termsFor gives what the override for exactly these players sets, if there is one.
func termsFor(policy reconnect.Policy, when map[string]string) reconnect.Terms {
	if i := indexOf(policy, when); i >= 0 {
		return policy.Overrides[i].Terms
	}
	return reconnect.Terms{}
}

// Undo takes a change of terms back out of the present policy. A value that
// someone has edited since stays as they left it.
func (c Change) Undo(present reconnect.Policy) reconnect.Policy {
	undone := reconnect.Policy{Terms: undo(present.Terms, c.Before.Terms, c.After.Terms), Overrides: []reconnect.Override{}}
	for _, override := range present.Overrides {
		override.Terms = undo(override.Terms, termsFor(c.Before, override.When), termsFor(c.After, override.When))
		if override.Terms != (reconnect.Terms{}) {
			undone.Overrides = append(undone.Overrides, override)
		}
	}
	return undone
}

func undo(present, before, after reconnect.Terms) reconnect.Terms {
	return reconnect.Terms{
		Grace:            undoValue(present.Grace, before.Grace, after.Grace),
		TokenLifetime:    undoValue(present.TokenLifetime, before.TokenLifetime, after.TokenLifetime),
		TokenRenew:       undoValue(present.TokenRenew, before.TokenRenew, after.TokenRenew),
		HeartbeatTimeout: undoValue(present.HeartbeatTimeout, before.HeartbeatTimeout, after.HeartbeatTimeout),
		WhileAway:        undoValue(present.WhileAway, before.WhileAway, after.WhileAway),
	}
}

func undoValue[T comparable](present, before, after T) T {
	if present == after {
		return before
	}
	return present
}
