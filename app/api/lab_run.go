package api

import (
	"context"
	"time"

	"github.com/rejoin-console/rejoin/backend/explain"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/scenario"
	"github.com/rejoin-console/rejoin/sim/session"
)

const maxReportsOfRun = 100

type runRequest struct {
	LabScenario
	Variation *lab.Variation `json:"variation,omitempty" doc:"Changes the scenario, which then expects what is right under the changes."`
}

type labRun struct {
	YAML     string             `json:"yaml" doc:"The scenario, with its variation and its bugs."`
	Name     string             `json:"name"`
	Bugs     []session.Bug      `json:"bugs" doc:"Those that the scenario plants, even in a run without them."`
	Terms    reconnect.Terms    `json:"policy" doc:"With the defaults filled in."`
	Steps    []labStep          `json:"steps"`
	Gap      *lab.Gap           `json:"gap,omitempty" doc:"The step that a variation's gap_ms sets."`
	Failures []string           `json:"failures" doc:"Empty if it passed."`
	Skipped  []string           `json:"skipped" doc:"Steps that found no one to act on."`
	Endings  []lab.SharedEnding `json:"endings" doc:"Of every report, the worst first."`
	Reports  []labReport        `json:"reports" doc:"Oldest first. Of over a hundred, the gap's and the worst."`
	Start    time.Time          `json:"start" doc:"When the virtual clock began."`
	Frames   []scenario.Frame   `json:"frames"`
}

type labStep struct {
	At    reconnect.Millis `json:"at_ms"`
	For   reconnect.Millis `json:"for_ms,omitempty"`
	Fault fault.Kind       `json:"fault"`
	Text  string           `json:"text"`
}

type labReport struct {
	reconnect.Report
	Explanation explain.Explanation `json:"explanation"`
}

func (a *API) runScenario(ctx context.Context, in *struct{ Body runRequest }) (*reply[labRun], error) {
	s, err := in.Body.parse()
	if err != nil {
		return nil, err
	}
	return replyWith(inLab(ctx, a, func(ctx context.Context) (labRun, error) { return in.Body.run(ctx, s) }))
}

type runCaseInput struct {
	ID          string `path:"id"`
	WithoutBugs bool   `query:"without_bugs" doc:"Runs it on the correct server, whatever bugs it plants."`
}

// runCase lets a viewer see a case, though not run text of their own.
func (a *API) runCase(ctx context.Context, in *runCaseInput) (*reply[labRun], error) {
	c, err := a.caseByID(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	request := runRequest{LabScenario: LabScenario{ScenarioText{c.YAML}, in.WithoutBugs}}
	return a.runScenario(ctx, &struct{ Body runRequest }{request})
}

func (r runRequest) run(ctx context.Context, s scenario.Scenario) (_ labRun, err error) {
	if r.Variation != nil {
		if s, err = r.Variation.AsCase(ctx, s); err != nil {
			return labRun{}, err
		}
		r.YAML = string(s.Rewrite([]byte(r.YAML)))
	}
	result, frames, err := scenario.Record(ctx, r.switched(s))
	if err != nil {
		return labRun{}, err
	}
	run := labRun{
		YAML: r.YAML, Name: s.Name, Bugs: append([]session.Bug{}, s.Bugs...), Terms: s.Terms(),
		Gap: lab.GapOf(s, result.Reports), Endings: lab.Endings(result.Reports), Start: scenario.Epoch(), Frames: frames,
		Failures: append([]string{}, result.Failures...), Skipped: append([]string{}, result.Skipped...),
	}
	for _, step := range s.Schedule() {
		run.Steps = append(run.Steps, labStep{
			At: reconnect.MillisOf(step.At), For: reconnect.MillisOf(step.For), Fault: step.Kind, Text: step.String(),
		})
	}
	run.Reports = shownReports(result.Reports, run.Gap)
	return run, nil
}

func shownReports(reports []reconnect.Report, gap *lab.Gap) []labReport {
	kept := map[string]bool{}
	if gap != nil && gap.Report != "" {
		kept[gap.Report] = true
	}
	for _, report := range lab.WorstFirst(reports) {
		if len(kept) < maxReportsOfRun {
			kept[report.ID] = true
		}
	}
	shown := []labReport{}
	for _, report := range reports {
		if kept[report.ID] {
			shown = append(shown, labReport{Report: report, Explanation: explain.Report(report)})
		}
	}
	return shown
}
