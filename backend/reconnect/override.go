package reconnect

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// Override gives other terms to the players whose attributes match.
type Override struct {
	When map[string]string `json:"when" doc:"Attributes that must all match. Values match in any letter case."`
	Terms
}

// Matches reports whether the override applies to a player.
func (o Override) Matches(player Attributes) bool {
	for name, want := range o.When {
		if !strings.EqualFold(player.Text(name), want) {
			return false
		}
	}
	return true
}

// Covers reports whether the override matches every player that another does.
func (o Override) Covers(other Override) bool {
	for name, want := range o.When {
		if !strings.EqualFold(other.When[name], want) {
			return false
		}
	}
	return true
}

// Audience spells who the override is for, as in "connection cellular".
func (o Override) Audience() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(o.When)) {
		parts = append(parts, name+" "+o.When[name])
	}
	return strings.Join(parts, " and ")
}

// Flattened is the same policy for a reader that takes only the first override that matches, as
// game servers do. Where a player can match several, it has one more override that combines them.
func (p Policy) Flattened() Policy {
	flat := Policy{Terms: p.Terms, Overrides: []Override{}}
	for _, override := range p.combinations(math.MaxInt) {
		if !slices.ContainsFunc(flat.Overrides, func(earlier Override) bool { return earlier.Covers(override) }) {
			flat.Overrides = append(flat.Overrides, override)
		}
	}
	return flat
}

// combinations lists each override after its combinations with later ones, and stops at about limit.
func (p Policy) combinations(limit int) []Override {
	var flat []Override
	// combine lists what later overrides add to the players of first. It reports whether the list
	// has all of those players, so that first itself is not needed.
	var combine func(first Override, later []Override) bool
	combine = func(first Override, later []Override) bool {
		for i, next := range later {
			both, possible := first.and(next)
			if !possible || both.Terms == first.Terms || len(flat) >= limit {
				continue
			}
			if !combine(both, later[i+1:]) {
				flat = append(flat, both)
			}
			if next.Covers(first) {
				return true
			}
		}
		return false
	}
	combine(Override{}, p.Overrides)
	return flat
}

// and gives the override for the players who match both, if anyone can.
func (o Override) and(later Override) (both Override, possible bool) {
	for name, value := range o.When {
		if other, named := later.When[name]; named && !strings.EqualFold(other, value) {
			return both, false
		}
	}
	both = Override{When: map[string]string{}, Terms: o.Or(later.Terms)}
	maps.Copy(both.When, later.When)
	maps.Copy(both.When, o.When)
	return both, true
}
