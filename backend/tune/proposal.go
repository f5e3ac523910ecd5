package tune

import (
	"maps"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Audience is the players who have any one of some sets of attributes, as iOS or
// Android. An empty one is everyone.
type Audience []map[string]string

// Proposal is new terms for an audience.
type Proposal struct {
	Terms reconnect.Terms `json:"terms" doc:"The values to set. The rest stay as they are."`
	When  Audience        `json:"when,omitempty" maxItems:"20" doc:"Makes it an override for the players with each of these sets of attributes."`
}

// Onto gives the policy with the proposal in it.
func (p Proposal) Onto(policy reconnect.Policy) reconnect.Policy {
	policy.Overrides = slices.Clone(policy.Overrides)
	if len(p.When) == 0 {
		policy.Terms = p.Terms.Or(policy.Terms)
	}
	for _, when := range slices.Backward(p.When) {
		policy.Overrides = overridden(policy, reconnect.Override{When: when, Terms: p.Terms})
	}
	return policy
}

// overridden edits the override for the same players, if there is one. A new
// one goes first, so that it reaches them all, and keeps the other terms they had.
func overridden(policy reconnect.Policy, override reconnect.Override) []reconnect.Override {
	if i := indexOf(policy, override.When); i >= 0 {
		policy.Overrides[i].Terms = override.Or(policy.Overrides[i].Terms)
		return policy.Overrides
	}
	if i := slices.IndexFunc(policy.Overrides, func(o reconnect.Override) bool { return o.Matches(PlayerWith(override.When)) }); i >= 0 {
		override.Terms = override.Or(policy.Overrides[i].Terms)
	}
	return slices.Insert(policy.Overrides, 0, override)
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
