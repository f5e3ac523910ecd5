package explore

import (
	"context"
	"fmt"

	"github.com/rejoin-console/rejoin/sim/scenario"
)

// Rule is something that must hold in every run.
type Rule string

// The rules.
const (
	OneSession     Rule = "a slot has one session"
	ResumeJudged   Rule = "a valid resume is accepted at once, and no other"
	HealthyKept    Rule = "no healthy session is ended"
	GraceKept      Rule = "no slot is lost early or held late"
	StateKept      Rule = "a restore has everything that happened, once"
	OwnSlot        Rule = "a resume gets the player's own slot"
	RestoreArrives Rule = "a restore finishes on a healthy link"
	InputsCount    Rule = "what a connected player does takes effect"
	GameHolds      Rule = "the game's own assertions hold"
	NoFight        Rule = "a client that was replaced stays out"
	Converges      Rule = "client and server state converge"
	InputsOnce     Rule = "each input is applied once"
	ItemsConserved Rule = "items are conserved"
	ReportedOnce   Rule = "each drop is reported once"
	NoFalseAlarm   Rule = "a run that breaks no other rule has no finding of class bug"
	AllProved      Rule = "such a run leaves no promise unproven"
)

// Verdict is what the checkers make of a run.
type Verdict struct {
	Broken Rule   // the first; empty if none
	Detail string // what happened instead
	Result scenario.Result
}

func (v *Verdict) breaks(rule Rule, format string, args ...any) {
	if v.Broken == "" {
		v.Broken, v.Detail = rule, fmt.Sprintf(format, args...)
	}
}

// Check runs a scenario until its faults have healed and its timers have passed,
// and holds the run against every rule.
func Check(ctx context.Context, s scenario.Scenario) (Verdict, error) {
	sim, err := scenario.Start(s)
	if err != nil {
		return Verdict{}, err
	}
	shots := countShots(sim)
	var v Verdict
	if v.Result, err = sim.Finish(ctx); err != nil {
		return Verdict{}, err
	}
	v.checkEvents(s)
	v.checkWorld(s, sim, shots)
	v.checkReports()
	return v, nil
}
