package lab

import (
	"context"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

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

// Cell is how one run of a sweep ended for the players whose gap was varied, at its worst.
type Cell struct {
	Variation Variation `json:"variation"`
	Ending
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

	cells := make([]Cell, len(grid.Values)*len(grid.Gaps))
	err = inParallel(ctx, len(cells), func(ctx context.Context, i int) (err error) {
		variation := Variation{Gap: grid.Gaps[i%len(grid.Gaps)]}
		if value := grid.Values[i/len(grid.Gaps)]; grid.Axis == TokenLifetimeAxis {
			variation.Policy.TokenLifetime = value
		} else {
			variation.Policy.Grace = value
		}
		cells[i], err = runCell(ctx, s, variation, s.Steps[gap])
		return err
	})
	return slices.Collect(slices.Chunk(cells, max(len(grid.Gaps), 1))), err
}

func runCell(ctx context.Context, s scenario.Scenario, variation Variation, gap scenario.Step) (Cell, error) {
	s, err := variation.Apply(s)
	if err != nil {
		return Cell{}, err
	}
	result, err := scenario.Run(ctx, s)
	if err != nil {
		return Cell{}, err
	}
	return Cell{Variation: variation, Ending: endingOf(decidingReport(gap, result.Reports))}, nil
}
