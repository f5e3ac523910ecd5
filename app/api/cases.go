package api

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

func (a *API) caseRoutes() {
	route(a, "GET /lab/cases", look, "List the saved and built-in cases", a.listCases)
	route(a, "POST /lab/cases", test, "Save a case", a.addCase)
	route(a, "PUT /lab/cases/{id}", test, "Edit a saved case", a.editCase)
	route(a, "DELETE /lab/cases/{id}", test, "Delete a saved case", a.deleteCase)
	route(a, "POST /lab/results", test, "Run cases and keep their results", a.runCases)
}

type labCase struct {
	ID          string               `json:"id"`
	Group       string               `json:"group" enum:"saved,bugs,drills,shapes"`
	Name        string               `json:"name"`
	Description string               `json:"description,omitempty"`
	Author      string               `json:"author,omitempty"`
	YAML        string               `json:"yaml"`
	LastResult  *settings.CaseResult `json:"last_result,omitempty"`

	scenario scenario.Scenario
	mistake  error // in a case that another version saved, which must still open in the editor
}

func (a *API) listCases(ctx context.Context, _ *struct{}) (*reply[list[labCase]], error) {
	return wholeList(a.cases(ctx))
}

func (a *API) cases(ctx context.Context) ([]labCase, error) {
	saved, savedErr := a.Settings.Cases(ctx)
	results, resultsErr := a.Settings.CaseResults(ctx)
	builtins, builtinsErr := scenario.Builtins()
	if err := cmp.Or(savedErr, resultsErr, builtinsErr); err != nil {
		return nil, err
	}
	var cases []labCase
	for _, c := range saved {
		s, err := scenario.Parse([]byte(c.YAML))
		cases = append(cases, labCase{ID: c.ID, Group: "saved", Author: c.Author, YAML: c.YAML, scenario: s, mistake: err})
	}
	for _, b := range builtins {
		cases = append(cases, labCase{ID: b.ID, Group: b.Group, YAML: string(b.Source), scenario: b.Scenario})
	}
	last := map[string]*settings.CaseResult{}
	for _, result := range results {
		last[result.CaseID] = &result
	}
	for i := range cases {
		c := &cases[i]
		c.Name, c.Description, c.LastResult = cmp.Or(c.scenario.Name, c.ID), c.scenario.Description, last[c.ID]
		if c.mistake != nil {
			c.LastResult = &settings.CaseResult{Failures: []string{c.mistake.Error()}, RanAt: time.Now().UTC()}
		}
	}
	return cases, nil
}

// ScenarioText is embedded in each request that carries a scenario.
type ScenarioText struct {
	YAML string `json:"yaml" maxLength:"262144"`
}

func (t ScenarioText) parse() (scenario.Scenario, error) {
	return scenario.Parse([]byte(t.YAML))
}

type savedCase struct {
	ID string `json:"id"`
}

func (a *API) addCase(ctx context.Context, in *struct{ Body ScenarioText }) (*reply[savedCase], error) {
	return a.saveCase(ctx, "", in.Body)
}

func (a *API) editCase(ctx context.Context, in *struct {
	ID   string `path:"id"`
	Body ScenarioText
},
) (*reply[savedCase], error) {
	return a.saveCase(ctx, in.ID, in.Body)
}

func (a *API) saveCase(ctx context.Context, id string, text ScenarioText) (*reply[savedCase], error) {
	if _, err := text.parse(); err != nil {
		return nil, err
	}
	id, err := a.Settings.SaveCase(ctx, settings.Case{ID: id, YAML: text.YAML, Author: caller(ctx).Name})
	return replyWith(savedCase{ID: id}, err)
}

func (a *API) deleteCase(ctx context.Context, in *idPath) (*struct{}, error) {
	return nil, a.Settings.DeleteCase(ctx, in.ID)
}

type runCasesInput struct {
	ID string `query:"id" doc:"Run only this case."`
}

func (a *API) runCases(ctx context.Context, in *runCasesInput) (*reply[list[labCase]], error) {
	cases, err := a.cases(ctx)
	if err != nil {
		return nil, err
	}
	cases = slices.DeleteFunc(cases, func(c labCase) bool { return in.ID != "" && c.ID != in.ID })
	if len(cases) == 0 {
		return nil, reconnect.Errorf(reconnect.ErrNotFound, "there is no case %.80q", in.ID)
	}
	scenarios := make([]scenario.Scenario, len(cases))
	for i, c := range cases {
		scenarios[i] = c.scenario
	}
	runs, err := inLab(ctx, a, func(ctx context.Context) ([]scenario.Result, error) { return lab.RunAll(ctx, scenarios) })
	if err != nil {
		return nil, err
	}
	results := make([]settings.CaseResult, len(cases))
	for i, run := range runs {
		if mistake := cases[i].mistake; mistake != nil {
			run.Failures = []string{mistake.Error()}
		}
		results[i] = settings.CaseResult{CaseID: cases[i].ID, Failures: append([]string{}, run.Failures...), RanAt: time.Now().UTC()}
		cases[i].LastResult = &results[i]
	}
	return wholeList(cases, a.Settings.RecordCaseResults(ctx, results))
}
