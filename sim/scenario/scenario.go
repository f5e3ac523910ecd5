// Package scenario describes a match with timed faults, and runs it on a virtual
// clock: the same server, bots, faults and diagnosis as the live simulation, with
// the same result every time.
package scenario

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/server"
	"github.com/rejoin-console/rejoin/sim/session"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// Limits of a scenario.
const (
	LongestMatch = 6 * time.Hour
	OldestToken  = 30 * 24 * time.Hour
	MaxPlayers   = server.LargestMatch
	MaxSteps     = 1000
)

// Scenario is a match, what is done to it, and what should come of that. Only
// Steps is required.
type Scenario struct {
	Name        string
	Description string
	Seed        uint64
	Policy      reconnect.Terms // a zero field is the default policy's
	Bugs        []session.Bug
	Players     []string      // all join at 0 s; if empty, those whom the steps name
	MatchLength time.Duration // if zero, the match outlasts the run
	TokenAge    time.Duration // how old a token is when a join gives it
	Steps       []Step
	Expect      map[string]Expectation // by player
}

// Step is a fault at a time.
type Step struct {
	At     time.Duration
	Player string // empty for everyone in the match
	fault.Fault
}

// Over is when the step's fault has ended, and what it delayed has arrived.
func (s Step) Over() time.Duration {
	var longest time.Duration
	for _, part := range s.Parts(false) {
		longest = max(longest, part.For+part.Delay+part.Jitter)
	}
	return s.At + longest
}

// Perform injects the step's fault, given who has a slot in the match.
func (s Step) Perform(seated []string, inject func(string, fault.Fault) error) error {
	switch {
	case s.Player != "":
		return inject(s.Player, s.Fault)
	case len(seated) == 0:
		return reconnect.Errorf(reconnect.ErrNotFound, "nobody is left in the match")
	case s.Kind == fault.Crash: // one player's crash is everyone's
		return inject(seated[0], s.Fault)
	}
	var failure error
	for _, player := range seated {
		failure = cmp.Or(failure, inject(player, s.Fault))
	}
	return failure
}

// Expectation is what one player's reports should say. A zero field expects nothing.
type Expectation struct {
	Outcome  reconnect.Outcome
	Reason   reconnect.Reason
	Findings []reconnect.FindingName
	Kept     []reconnect.Promise // proved by a report, and broken by none
}

// Terms is the policy with its defaults filled in.
func (s Scenario) Terms() reconnect.Terms { return s.Policy.Or(reconnect.DefaultPolicy().Terms) }

// Cast lists who plays.
func (s Scenario) Cast() []string {
	if len(s.Players) > 0 {
		return s.Players
	}
	var cast []string
	for _, step := range s.Steps {
		if step.Player != "" && !slices.Contains(cast, step.Player) {
			cast = append(cast, step.Player)
		}
	}
	if cast == nil {
		return []string{"ana"}
	}
	return cast
}

// Schedule gives the steps in order of time, with their defaults filled in.
func (s Scenario) Schedule() []Step {
	steps := slices.Clone(s.Steps)
	for i := range steps {
		steps[i].Fault = steps[i].WithDefaults()
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return cmp.Compare(a.At, b.At) })
	return steps
}

// Length is how long the match lasts, if the run goes on that long.
func (s Scenario) Length() time.Duration { return cmp.Or(s.MatchLength, LongestMatch) }

// Prepare gives a match that nobody has joined yet the scenario's bugs and old tokens.
func (s Scenario) Prepare(match *server.Match) error {
	match.AgeTokens(s.TokenAge)
	return match.Plant(s.Bugs)
}

// Validate names the first thing that keeps the scenario from running. A parsed
// one is valid.
func (s Scenario) Validate() error {
	problems := []error{s.checkPolicy(), s.checkLength(), s.checkTokenAge(), s.checkCast(), s.checkStepCount()}
	for _, bug := range s.Bugs {
		problems = append(problems, bug.Validate())
	}
	for _, step := range s.Steps {
		problems = append(problems, s.checkStep(step))
	}
	for _, player := range slices.Sorted(maps.Keys(s.Expect)) {
		problems = append(problems, s.checkPlayer(player))
	}
	return cmp.Or(problems...)
}

func (s Scenario) checkPolicy() error { return reconnect.Policy{Terms: s.Terms()}.Validate() }

func (s Scenario) checkLength() error {
	if s.MatchLength < 0 || s.MatchLength > LongestMatch {
		return invalid("a match lasts at most %s, not %s", spell(LongestMatch), spell(s.MatchLength))
	}
	return nil
}

func (s Scenario) checkTokenAge() error {
	if s.TokenAge < 0 || s.TokenAge > OldestToken {
		return invalid("a token is at most %s old, not %s", spell(OldestToken), spell(s.TokenAge))
	}
	return nil
}

func (s Scenario) checkCast() error {
	cast := s.Cast()
	if len(cast) > MaxPlayers {
		return invalid("a scenario has at most %d players, not %d", MaxPlayers, len(cast))
	}
	for i, player := range cast {
		if !wire.IsName(player) {
			return invalid("%q cannot name a player: use one line of 1 to 64 bytes", player)
		}
		if slices.Contains(cast[:i], player) {
			return invalid("the player %q is listed twice", player)
		}
	}
	return nil
}

func (s Scenario) checkStepCount() error {
	if len(s.Steps) == 0 || len(s.Steps) > MaxSteps {
		return invalid("a scenario needs from 1 to %d steps, such as {at: 5s, player: ana, fault: cut}", MaxSteps)
	}
	return nil
}

func (s Scenario) checkStep(step Step) error {
	if step.At < 0 || step.At >= s.Length() {
		return invalid("a step at %s falls outside the match, which lasts %s", spell(step.At), spell(s.Length()))
	}
	if step.Player != "" && len(s.Players) > 0 {
		if err := s.checkPlayer(step.Player); err != nil {
			return err
		}
	}
	return step.Validate(fault.Kinds())
}

func (s Scenario) checkPlayer(player string) error { return oneOf("player", player, s.Cast()) }

func invalid(format string, args ...any) error {
	return reconnect.Errorf(reconnect.ErrInvalid, format, args...)
}
