package checklist

import (
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/sim/fault"
)

// LeftOut is a built-in check that does not apply to a game.
type LeftOut struct {
	Name string `json:"name"`
	Why  string `json:"why"`
}

// builtIn is a check of one step, with the reason why it does not apply, if any.
type builtIn struct {
	name    string
	step    Step
	want    Want
	leftOut string
}

// builtIns puts the checks that may cost the player their slot last.
func builtIns(game Game) []builtIn {
	brief, inside, past := game.brief(), game.inside(), game.past()
	timeout := game.timeout()
	// A frozen client has yet to notice the dead link when it wakes, so it is left half the grace period.
	asleep := min(inside, game.grace()/2, timeout+brief)
	step := func(kind fault.Kind, length time.Duration) Step {
		return Step{Fault: fault.Fault{Kind: kind, For: length}}
	}
	until := func(from Start, step Step, unseen time.Duration) Step {
		step.From, step.Unseen = from, unseen
		return step
	}
	away := func(length, unseen time.Duration) Step {
		if game.Datagrams {
			return until(ServerGivesUp, step(fault.Blackhole, length), unseen)
		}
		return step(fault.Cut, length)
	}
	afterToken := away(brief, inside)
	afterToken.At = game.Terms.TokenLifetime.Duration()
	unless := func(applies bool, why string) string {
		if applies {
			return ""
		}
		return why
	}
	needsStream := unless(!game.Datagrams, "UDP has no connection to close")

	return []builtIn{
		{"cut", step(fault.Cut, brief), Resumption, needsStream},
		{"half_open", step(fault.HalfOpen, brief), Resumption, needsStream},
		{"blackhole", until(EitherGivesUp, step(fault.Blackhole, 0), min(inside, longestTimeout)), Resumption, ""},
		{"lose_reply", step(fault.LoseReply, brief), Resumption, needsStream},
		{"cut_during_restore", step(fault.CutDuringRestore, brief), Resumption, needsStream},
		{"late_close", step(fault.LateClose, brief), Resumption, needsStream},
		{"rebind", step(fault.Rebind, 0), Resumption, unless(game.Datagrams, "it is for UDP")},
		{"suspend", until(ServerGivesUp, step(fault.Suspend, brief), asleep), Resumption,
			unless(game.RunsClient, "it freezes a client that Rejoin started")},
		{"inside_grace", away(inside, inside), Resumption, ""},
		{"past_token_lifetime", afterToken, Answer, unless(afterToken.At > 0, "it needs the token lifetime")},
		{"past_grace", away(past, timeout+past), LostSlot, unless(!game.holdsForever(), "the grace period is forever")},
		{"restart", step(fault.Crash, brief), Answer, unless(game.RunsServer, "it needs a server that Rejoin starts")},
	}
}

// BuiltIn gives the named built-in checks. With no names it gives all that apply
// to a game, and lists the others.
func BuiltIn(game Game, only ...string) (checks []Check, leftOut []LeftOut, err error) {
	all := builtIns(game)
	for _, name := range only {
		i := slices.IndexFunc(all, func(b builtIn) bool { return b.name == name })
		if i < 0 {
			return nil, nil, invalid("there is no check %q; choose from %s", name, strings.Join(BuiltInNames(), ", "))
		}
		if why := all[i].leftOut; why != "" {
			return nil, nil, invalid("the check %s does not apply here: %s", name, why)
		}
	}
	for _, b := range all {
		switch {
		case len(only) > 0 && !slices.Contains(only, b.name):
		case b.leftOut != "":
			leftOut = append(leftOut, LeftOut{b.name, b.leftOut})
		default:
			// Datagrams that were lost are an outage whether or not an end gave up.
			part := Part{Steps: []Step{b.step}, Want: b.want, Rideable: game.Datagrams}
			checks = append(checks, Check{Name: b.name, Parts: []Part{part}})
		}
	}
	return checks, leftOut, nil
}

// BuiltInNames lists every built-in check.
func BuiltInNames() (names []string) {
	for _, b := range builtIns(Game{}) {
		names = append(names, b.name)
	}
	return names
}
