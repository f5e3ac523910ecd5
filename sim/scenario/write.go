package scenario

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// YAML writes the scenario as a person would, a step to a line. Parse reads it
// back unchanged.
func (s Scenario) YAML() []byte {
	lines := present(
		pair("name", quote(s.Name)),
		pair("description", quote(s.Description)),
		pair("seed", unlessZero(s.Seed, func(seed uint64) string { return strconv.FormatUint(seed, 10) })),
		pair("policy", braces(
			pair("grace", unlessZero(s.Policy.Grace, spellGrace)),
			durationPair("token_lifetime", s.Policy.TokenLifetime.Duration()),
			durationPair("token_renew", s.Policy.TokenRenew.Duration()),
			durationPair("heartbeat_timeout", s.Policy.HeartbeatTimeout.Duration()),
			pair("while_away", quote(s.Policy.WhileAway)),
		)),
		pair("bugs", brackets(s.Bugs)),
		pair("players", brackets(s.Players)),
		durationPair("match_length", s.MatchLength),
		durationPair("token_age", s.TokenAge),
		"steps:",
	)
	for _, step := range s.Steps {
		lines = append(lines, "  - "+step.String())
	}
	if len(s.Expect) > 0 {
		lines = append(lines, "expect:")
	}
	for _, player := range slices.Sorted(maps.Keys(s.Expect)) {
		expected := s.Expect[player]
		lines = append(lines, strings.TrimRight("  "+quote(player)+": "+braces(
			pair("outcome", quote(expected.Outcome)),
			pair("reason", quote(expected.Reason)),
			pair("findings", brackets(expected.Findings)),
			pair("kept", brackets(expected.Kept)),
		), " "))
	}
	return []byte(strings.Join(lines, "\n") + "\n")
}

// String spells the step as it stands in a file.
func (s Step) String() string {
	return braces(
		pair("at", spell(s.At)), pair("player", quote(s.Player)), pair("fault", quote(s.Kind)),
		durationPair("for", s.For), durationPair("delay", s.Delay), durationPair("jitter", s.Jitter),
		pair("percent", unlessZero(s.Percent, strconv.Itoa)), pair("kbps", unlessZero(s.Kbps, strconv.Itoa)),
		pair("direction", quote(s.Direction)),
	)
}

// Each of the following gives "" for nothing, which leaves its field out.

func pair(name, value string) string {
	return unlessZero(value, func(value string) string { return name + ": " + value })
}

func durationPair(name string, d time.Duration) string { return pair(name, unlessZero(d, spell)) }

func braces(pairs ...string) string {
	return unlessZero(strings.Join(present(pairs...), ", "), func(inside string) string { return "{" + inside + "}" })
}

func brackets[W ~string](words []W) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return unlessZero(strings.Join(quoted, ", "), func(inside string) string { return "[" + inside + "]" })
}

var (
	plainText = regexp.MustCompile(`^[A-Za-z]([\w .'-]*[\w.])?$`)
	keyword   = regexp.MustCompile(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
)

func quote[W ~string](word W) string {
	text := string(word)
	if text == "" || plainText.MatchString(text) && !keyword.MatchString(text) {
		return text
	}
	return strconv.Quote(text) // Go's escapes are all YAML's too
}

func unlessZero[T comparable](value T, format func(T) string) string {
	var zero T
	if value == zero {
		return ""
	}
	return format(value)
}

func present(parts ...string) []string {
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

func spellGrace(grace reconnect.Millis) string {
	if grace == reconnect.Forever {
		return "forever"
	}
	return spell(grace.Duration())
}

// spell writes 5m, not 5m0s.
func spell(d time.Duration) string {
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
