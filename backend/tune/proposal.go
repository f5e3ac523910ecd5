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

// overridden edits the override for the same players, if there is one. A new one goes as early
// as it can without hiding one for fewer players. Neither stays behind one that would hide it.
func overridden(policy reconnect.Policy, override reconnect.Override) []reconnect.Override {
	overrides, place := policy.Overrides, 0
	for i, other := range overrides {
		if override.Covers(other) {
			place = i + 1
		}
	}
	if i := indexOf(policy, override.When); i >= 0 {
		override = reconnect.Override{When: overrides[i].When, Terms: override.Or(overrides[i].Terms)}
		overrides, place = slices.Delete(overrides, i, i+1), i
	}
	if i := slices.IndexFunc(overrides[:place], func(wider reconnect.Override) bool { return wider.Covers(override) }); i >= 0 {
		place = i
	}
	return slices.Insert(overrides, place, override)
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
