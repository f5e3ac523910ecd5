package api

import (
	"context"
	"errors"
	"time"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

const longestLabJob = time.Minute

func (a *API) labRoutes() {
	route(a, "POST /reports/{id}/reproduction", test, "Reproduce a report on the model server", a.reproduce)
	route(a, "POST /lab/runs", test, "Run a scenario and record it", a.runScenario)
	route(a, "GET /lab/cases/{id}/run", look, "Run a case as it is saved, and record it", a.runCase)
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
