package lab

import (
	"context"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

// Variation changes a scenario. A zero field changes nothing.
type Variation struct {
	Gap    reconnect.Millis `json:"gap_ms,omitempty" minimum:"1" maximum:"3600000" doc:"How long the first fault that has a duration lasts."`
	Policy reconnect.Terms  `json:"policy,omitzero" required:"false"`
}

// Apply makes the varied scenario. Its expectations may no longer hold.
func (v Variation) Apply(s scenario.Scenario) (scenario.Scenario, error) {
	s.Policy = v.Policy.Or(s.Policy)
	if v.Gap != 0 {
		gap, err := gapStep(s)
		if err != nil {
			return s, err
		}
		s.Steps = slices.Clone(s.Steps)
		s.Steps[gap].For = v.Gap.Duration()
	}
	return s, s.Validate()
}

func gapStep(s scenario.Scenario) (int, error) {
	i := slices.IndexFunc(s.Steps, func(step scenario.Step) bool { return step.Kind.Lasts() })
	if i < 0 {
		return 0, reconnect.Errorf(reconnect.ErrInvalid, "this scenario has no gap to vary: none of its faults has a duration")
	}
	return i, nil
}

// Axis is the policy value that a sweep sets against the gap.
type Axis string

// The axes.
const (
	GraceAxis         Axis = "grace"
	TokenLifetimeAxis Axis = "token_lifetime"
)

// Grid is what a sweep tries: each gap under each value.
type Grid struct {
	Axis   Axis               `json:"axis" enum:"grace,token_lifetime"`
	Gaps   []reconnect.Millis `json:"gaps_ms" minItems:"1" maxItems:"25"`
	Values []reconnect.Millis `json:"values_ms" minItems:"1" maxItems:"25"`
}

// Cell is how one run of a sweep ended for the player whose gap was varied.
type Cell struct {
	Variation Variation               `json:"variation"`
	Outcome   reconnect.Outcome       `json:"outcome"`
	Reason    reconnect.Reason        `json:"reason,omitempty"`
	Findings  []reconnect.FindingName `json:"findings"`
	Bug       bool                    `json:"bug" doc:"One of the findings is of class bug."`
}

// Sweep runs a scenario over a grid, and gives a row of cells for each value.
func Sweep(ctx context.Context, s scenario.Scenario, grid Grid) ([][]Cell, error) {
	gap, err := gapStep(s)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(slices.Concat(grid.Gaps, grid.Values), func(m reconnect.Millis) bool { return m <= 0 }) {
		return nil, reconnect.Errorf(reconnect.ErrInvalid, "every gap and value of a sweep must be above zero")
	}
	player := s.Steps[gap].Player
	if player == "" {
		player = s.Cast()[0]
	}

	cells := make([]Cell, len(grid.Values)*len(grid.Gaps))
	err = inParallel(ctx, len(cells), func(ctx context.Context, i int) (err error) {
		variation := Variation{Gap: grid.Gaps[i%len(grid.Gaps)]}
		if value := grid.Values[i/len(grid.Gaps)]; grid.Axis == TokenLifetimeAxis {
			variation.Policy.TokenLifetime = value
		} else {
			variation.Policy.Grace = value
		}
		cells[i], err = runCell(ctx, s, variation, player)
		return err
	})
	return slices.Collect(slices.Chunk(cells, max(len(grid.Gaps), 1))), err
}

func runCell(ctx context.Context, s scenario.Scenario, variation Variation, player string) (Cell, error) {
	s, err := variation.Apply(s)
	if err != nil {
		return Cell{}, err
	}
	result, err := scenario.Run(ctx, s)
	if err != nil {
		return Cell{}, err
	}
	own := slices.DeleteFunc(result.Reports, func(r reconnect.Report) bool { return r.Player != player })
	seen := scenario.Observed(own)
	return Cell{
		Variation: variation, Outcome: seen.Outcome, Reason: seen.Reason, Findings: append([]reconnect.FindingName{}, seen.Findings...),
		Bug: slices.ContainsFunc(own, func(r reconnect.Report) bool { return reconnect.HasClass(r.Findings, reconnect.ClassBug) }),
	}, nil
}
