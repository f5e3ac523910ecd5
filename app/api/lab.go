package api

import (
	"context"
	"errors"
	"time"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/explain"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/scenario"
	"github.com/rejoin-console/rejoin/sim/session"
)

const (
	longestLabJob   = time.Minute
	maxReportsOfRun = 100
)

func (a *API) labRoutes() {
	route(a, "POST /reports/{id}/reproduction", test, "Reproduce a report on the model server", a.reproduce)
	route(a, "POST /lab/runs", test, "Run a scenario and record it", a.runScenario)
	route(a, "POST /lab/sweeps", test, "Run a scenario over a grid", a.sweep)
	route(a, "POST /lab/performances", test, "Play a scenario in Live", a.perform)
}

// inLab runs one job at a time, and none for long, so that the Lab cannot starve the live match.
func inLab[T any](ctx context.Context, a *API, job func(context.Context) (T, error)) (result T, err error) {
	if err := a.labTurn.Acquire(ctx, 1); err != nil {
		return result, err
	}
	defer a.labTurn.Release(1)
	ctx, cancel := context.WithTimeout(ctx, longestLabJob)
	defer cancel()
	if result, err = job(ctx); errors.Is(err, context.DeadlineExceeded) {
		err = reconnect.Errorf(reconnect.ErrTooLarge,
			"this took over a minute; use fewer players, shorter times or a smaller grid, or rejoin run, which has no limit")
	}
	return result, err
}

func (a *API) reproduce(ctx context.Context, in *idPath) (*reply[lab.Reproduction], error) {
	report, err := a.Inbox.Report(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return replyWith(inLab(ctx, a, func(ctx context.Context) (lab.Reproduction, error) { return lab.Reproduce(ctx, report) }))
}

// LabScenario is a scenario to run as it is written, or on the correct server.
type LabScenario struct {
	ScenarioText
	WithoutBugs bool `json:"without_bugs,omitempty" doc:"Runs it on the correct server, whatever bugs it plants."`
}

// switched is the scenario as it is to run.
func (l LabScenario) switched(s scenario.Scenario) scenario.Scenario {
	if l.WithoutBugs {
		s.Bugs = nil
	}
	return s
}

type runRequest struct {
	LabScenario
	Variation *lab.Variation `json:"variation,omitempty" doc:"Changes the scenario, which then expects what is right under the changes."`
}

type labRun struct {
	YAML     string           `json:"yaml" doc:"The scenario, with its variation and its bugs."`
	Name     string           `json:"name"`
	Bugs     []session.Bug    `json:"bugs" doc:"Those that the scenario plants, even in a run without them."`
	Terms    reconnect.Terms  `json:"policy" doc:"With the defaults filled in."`
	Steps    []labStep        `json:"steps"`
	Failures []string         `json:"failures" doc:"Empty if it passed."`
	Skipped  []string         `json:"skipped" doc:"Steps that found no one to act on."`
	Reports  []labReport      `json:"reports" doc:"The first hundred, oldest first."`
	Start    time.Time        `json:"start" doc:"When the virtual clock began."`
	Frames   []scenario.Frame `json:"frames"`
}

type labStep struct {
	At   reconnect.Millis `json:"at_ms"`
	For  reconnect.Millis `json:"for_ms,omitempty"`
	Text string           `json:"text"`
}

type labReport struct {
	reconnect.Report
	Explanation explain.Explanation `json:"explanation"`
}

func (a *API) runScenario(ctx context.Context, in *struct{ Body runRequest }) (*reply[labRun], error) {
	s, err := in.Body.parse()
	if err == nil && in.Body.Variation != nil {
		s, err = in.Body.Variation.Apply(s)
	}
	if err != nil {
		return nil, err
	}
	run := labRun{
		YAML: in.Body.YAML, Name: s.Name, Bugs: append([]session.Bug{}, s.Bugs...), Terms: s.Terms(),
		Start: scenario.Epoch(), Failures: []string{}, Reports: []labReport{},
	}
	result, err := inLab(ctx, a, func(ctx context.Context) (result scenario.Result, err error) {
		if in.Body.Variation != nil {
			if result, err = scenario.Run(ctx, s); err == nil {
				s, err = lab.AsCase(ctx, s, result.Reports)
			}
			if err != nil {
				return result, err
			}
			run.YAML = string(s.YAML())
		}
		result, run.Frames, err = scenario.Record(ctx, in.Body.switched(s))
		return result, err
	})
	if err != nil {
		return nil, err
	}
	run.Failures = append(run.Failures, result.Failures...)
	run.Skipped = append([]string{}, result.Skipped...)
	for _, step := range s.Schedule() {
		run.Steps = append(run.Steps, labStep{At: reconnect.MillisOf(step.At), For: reconnect.MillisOf(step.For), Text: step.String()})
	}
	for _, report := range result.Reports[:min(len(result.Reports), maxReportsOfRun)] {
		run.Reports = append(run.Reports, labReport{Report: report, Explanation: explain.Report(report)})
	}
	return replyWith(run, nil)
}

type sweepRequest struct {
	LabScenario
	lab.Grid
}

type sweepMap struct {
	Rows [][]lab.Cell `json:"rows" doc:"A row for each value, with a cell for each gap."`
}

func (a *API) sweep(ctx context.Context, in *struct{ Body sweepRequest }) (*reply[sweepMap], error) {
	s, err := in.Body.parse()
	if err != nil {
		return nil, err
	}
	s = in.Body.switched(s)
	rows, err := inLab(ctx, a, func(ctx context.Context) ([][]lab.Cell, error) { return lab.Sweep(ctx, s, in.Body.Grid) })
	return replyWith(sweepMap{Rows: rows}, err)
}

type performance struct {
	Match    string           `json:"match" doc:"A match of the source sim."`
	Duration reconnect.Millis `json:"duration_ms"`
}

func (a *API) perform(ctx context.Context, in *struct{ Body LabScenario }) (*reply[performance], error) {
	s, err := in.Body.parse()
	if err != nil {
		return nil, err
	}
	s = in.Body.switched(s)
	rehearsal, err := inLab(ctx, a, func(ctx context.Context) (scenario.Result, error) { return scenario.Run(ctx, s) })
	if err != nil {
		return nil, err
	}
	playing, err := a.Perform(s, rehearsal.Duration)
	if err != nil {
		return nil, err
	}
	a.recordAction(ctx, hub.Sim, activity.Action{Match: playing.Match, What: "played a scenario"})
	return replyWith(performance{Match: playing.Match, Duration: reconnect.MillisOf(playing.Duration)}, nil)
}
