package lab

import (
	"context"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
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

// AsCase makes the varied scenario, expecting what is right under the changes.
func (v Variation) AsCase(ctx context.Context, s scenario.Scenario) (scenario.Scenario, error) {
	s, err := v.Apply(s)
	if err != nil {
		return s, err
	}
	result, err := scenario.Run(ctx, s)
	if err != nil {
		return s, err
	}
	return AsCase(ctx, s, result.Reports)
}

func gapStep(s scenario.Scenario) (int, error) {
	i := slices.IndexFunc(s.Steps, func(step scenario.Step) bool { return step.Kind.Lasts() })
	if i < 0 {
		return 0, reconnect.Errorf(reconnect.ErrInvalid, "this scenario has no gap to vary: none of its faults has a duration")
	}
	return i, nil
}

// Gap is the step whose length a variation sets, and what came of it in a run.
type Gap struct {
	At     reconnect.Millis `json:"at_ms"`
	For    reconnect.Millis `json:"for_ms"`
	Fault  fault.Kind       `json:"fault"`
	Player string           `json:"player,omitempty" doc:"Absent if it strikes everyone."`
	Report string           `json:"report,omitempty" doc:"The report behind a sweep's cell; absent if the gap caused none."`
}

// GapOf is nil for a scenario in which no fault has a duration.
func GapOf(s scenario.Scenario, reports []reconnect.Report) *Gap {
	i, err := gapStep(s)
	if err != nil {
		return nil
	}
	step := s.Steps[i]
	gap := &Gap{
		At: reconnect.MillisOf(step.At), For: reconnect.MillisOf(step.WithDefaults().For), Fault: step.Kind, Player: step.Player,
	}
	if report := decidingReport(step, reports); report != nil {
		gap.Report = report.ID
	}
	return gap
}

// decidingReport is the worst report of the players whom a step strikes, or nil if they have none.
func decidingReport(step scenario.Step, reports []reconnect.Report) *reconnect.Report {
	if step.Player != "" {
		reports = reportsOf(step.Player, reports)
	}
	if len(reports) == 0 {
		return nil
	}
	return &WorstFirst(reports)[0]
}
