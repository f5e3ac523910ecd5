package reconnect

import (
	"fmt"
	"slices"
)

const (
	shortestTerm Millis = 100
	longestTerm  Millis = 30 * 24 * 3_600_000
	maxOverrides        = 100
	maxFlattened        = 2000
)

// Validate names the first value that no server could obey.
func (p Policy) Validate() error {
	if err := p.validate(); err != nil {
		return Errorf(ErrInvalid, "%w", err)
	}
	if len(p.Overrides) > maxOverrides {
		return Errorf(ErrInvalid, "a policy holds at most %d overrides, not %d", maxOverrides, len(p.Overrides))
	}
	for i, override := range p.Overrides {
		if err := override.validateOver(p.Terms); err != nil {
			return Errorf(ErrInvalid, "override %d: %w", i+1, err)
		}
	}
	if len(p.combinations(maxFlattened+1)) > maxFlattened {
		return Errorf(ErrInvalid, "the overrides combine in over %d ways; set values by fewer attributes", maxFlattened)
	}
	return nil
}

// CheckOverridesApply names the first override with a value that no player can get.
// It is apart from Validate so that a stored policy with such an override can still be changed.
func (p Policy) CheckOverridesApply() error {
	for i, override := range p.Overrides {
		for _, earlier := range p.Overrides[:i] {
			switch {
			case !earlier.Covers(override):
			case override.Covers(earlier):
				return Errorf(ErrInvalid, "two overrides are for players with %s; put their values in one", override.Audience())
			case earlier.Or(override.Terms) != override.Or(earlier.Terms):
				return Errorf(ErrInvalid,
					"the override for %s comes too late to apply: the one for %s sets the same value first; move it up",
					override.Audience(), earlier.Audience())
			}
		}
	}
	return nil
}

func (o Override) validateOver(base Terms) error {
	if len(o.When) == 0 {
		return fmt.Errorf("%q must name an attribute", "when")
	}
	for name, value := range o.When {
		if name == "" || value == "" {
			return fmt.Errorf("%q needs both a name and a value for each attribute", "when")
		}
	}
	if o.Terms == (Terms{}) {
		return fmt.Errorf("it changes nothing for %s", o.Audience())
	}
	return o.Or(base).validate()
}

func (t Terms) validate() error {
	for _, term := range []struct {
		name  string
		value Millis
	}{
		{"grace_ms", t.Grace},
		{"token_lifetime_ms", t.TokenLifetime},
		{"token_renew_ms", t.TokenRenew},
		{"heartbeat_timeout_ms", t.HeartbeatTimeout},
	} {
		if term.name == "grace_ms" && term.value == Forever {
			continue
		}
		if term.value < shortestTerm || term.value > longestTerm {
			return fmt.Errorf("%s must be from %s to 30 days, not %s", term.name, shortestTerm, term.value)
		}
	}
	if t.WhileAway != Shielded && t.WhileAway != Vulnerable {
		return fmt.Errorf("while_away must be %s or %s, not %q", Shielded, Vulnerable, t.WhileAway)
	}
	return nil
}

// Clamped brings each value that is set into the valid range.
func (t Terms) Clamped() Terms {
	for _, value := range []*Millis{&t.Grace, &t.TokenLifetime, &t.TokenRenew, &t.HeartbeatTimeout} {
		if *value != 0 && (value != &t.Grace || *value != Forever) {
			*value = min(max(*value, shortestTerm), longestTerm)
		}
	}
	if t.WhileAway != Vulnerable && t.WhileAway != Shielded {
		t.WhileAway = ""
	}
	return t
}

// Warnings names, a sentence each, the values that defeat each other. Such a
// policy is still valid: a tester may want exactly that.
func (p Policy) Warnings() []string {
	general := p.warnings()
	all := slices.Clone(general)
	// Backwards, an override comes before its combinations, which need not repeat its warnings.
	told := map[string][]Override{}
	for _, override := range slices.Backward(p.Flattened().Overrides) {
		for _, warning := range override.Or(p.Terms).warnings() {
			covered := slices.ContainsFunc(told[warning], func(o Override) bool { return o.Covers(override) })
			if !covered && !slices.Contains(general, warning) {
				told[warning] = append(told[warning], override)
				all = append(all, fmt.Sprintf("For %s: %s", override.Audience(), warning))
			}
		}
	}
	return all
}

// LifetimeNeeded is the shortest token lifetime that outlasts the grace period
// in the worst case: a drop just before a renewal, noticed only by timeout.
func (t Terms) LifetimeNeeded() Millis {
	return t.TokenRenew + t.HeartbeatTimeout + t.Grace
}

func (t Terms) warnings() []string {
	const ordinaryStall Millis = 5_000
	warnings := []string{}
	switch needed := t.LifetimeNeeded(); {
	case t.Grace == Forever:
		if longestMatch := Millis(12 * 3_600_000); t.TokenLifetime < longestMatch {
			warnings = append(warnings, fmt.Sprintf(
				"Slots are held until the match ends, but a token lasts %s. Make sure that it outlasts your longest match.",
				t.TokenLifetime))
		}
	case t.TokenLifetime <= t.TokenRenew:
		warnings = append(warnings, fmt.Sprintf(
			"A token lasts %s but is renewed every %s, so it expires during play and a drop then cannot resume. "+
				"Raise the lifetime to %s.",
			t.TokenLifetime, t.TokenRenew, needed))
	case t.TokenLifetime < needed:
		warnings = append(warnings, fmt.Sprintf(
			"A token can expire inside the grace period: it may be %s old at the drop, "+
				"the server may take %s to notice, and the slot is then held %s. Raise the lifetime from %s to %s.",
			t.TokenRenew, t.HeartbeatTimeout, t.Grace, t.TokenLifetime, needed))
	}
	if t.HeartbeatTimeout < ordinaryStall {
		warnings = append(warnings, fmt.Sprintf(
			"A heartbeat timeout of %s drops players during stalls that would heal. Keep it at %s or more.",
			t.HeartbeatTimeout, ordinaryStall))
	}
	return warnings
}
