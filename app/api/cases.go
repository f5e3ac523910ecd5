package api

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/conditional"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

func (a *API) caseRoutes() {
	route(a, "GET /lab/cases", look, "List the saved and built-in cases", a.listCases)
	route(a, "POST /lab/cases", test, "Save a case", a.addCase)
	route(a, "GET /lab/cases/{id}", look, "Get a saved or built-in case", a.getCase)
	route(a, "PUT /lab/cases/{id}", test, "Edit a saved case", a.editCase)
	route(a, "DELETE /lab/cases/{id}", test, "Delete a saved case", a.deleteCase)
	route(a, "POST /lab/results", test, "Run cases and keep their results", a.runCases)
}

const savedGroup = "saved"

type labCase struct {
	ID          string               `json:"id"`
	Group       string               `json:"group" enum:"saved,bugs,drills,shapes"`
	Name        string               `json:"name"`
	Description string               `json:"description,omitempty"`
	Author      string               `json:"author,omitempty"`
	YAML        string               `json:"yaml"`
	ETag        string               `json:"etag,omitempty" doc:"Of a saved case, for If-Match."`
	LastResult  *settings.CaseResult `json:"last_result,omitempty"`

	scenario scenario.Scenario
	mistake  error // in a case that another version saved, which must still open in the editor
}

func (a *API) listCases(ctx context.Context, _ *struct{}) (*reply[list[labCase]], error) {
	return wholeList(a.cases(ctx, ""))
}

func (a *API) getCase(ctx context.Context, in *idPath) (*reply[labCase], error) {
	return replyWith(a.caseByID(ctx, in.ID))
}

func (a *API) caseByID(ctx context.Context, id string) (labCase, error) {
	cases, err := a.cases(ctx, id)
	if err != nil {
		return labCase{}, err
	}
	return cases[0], nil
}

// cases gives the case of an ID or, given none, all of them.
func (a *API) cases(ctx context.Context, id string) ([]labCase, error) {
	saved, savedErr := a.Settings.Cases(ctx)
	results, resultsErr := a.Settings.CaseResults(ctx)
	builtins, builtinsErr := scenario.Builtins()
	if err := cmp.Or(savedErr, resultsErr, builtinsErr); err != nil {
		return nil, err
	}
	var cases []labCase
	for _, c := range saved {
		cases = append(cases, labCase{ID: c.ID, Group: savedGroup, Author: c.Author, YAML: c.YAML, ETag: strconv.Quote(c.Tag())})
	}
	for _, b := range builtins {
		cases = append(cases, labCase{ID: b.ID, Group: b.Group, YAML: string(b.Source), scenario: b.Scenario})
	}
	if cases = slices.DeleteFunc(cases, func(c labCase) bool { return id != "" && c.ID != id }); len(cases) == 0 {
		return nil, reconnect.Errorf(reconnect.ErrNotFound, "there is no case %.80q; it may have been deleted", id)
	}
	last := map[string]*settings.CaseResult{}
	for _, result := range results {
		last[result.CaseID] = &result
	}
	for i := range cases {
		c := &cases[i]
		if c.Group == savedGroup {
			c.scenario, c.mistake = scenario.Parse([]byte(c.YAML))
		}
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
	ID   string `json:"id"`
	ETag string `json:"etag" doc:"For If-Match."`
}

func (a *API) addCase(ctx context.Context, in *struct{ Body ScenarioText }) (*reply[savedCase], error) {
	if _, err := in.Body.parse(); err != nil {
		return nil, err
	}
	c := settings.Case{YAML: in.Body.YAML, Author: caller(ctx).Name}
	id, err := a.Settings.AddCase(ctx, c)
	return replyWith(savedCase{ID: id, ETag: strconv.Quote(c.Tag())}, err)
}

type editCaseInput struct {
	ID      string   `path:"id"`
	IfMatch []string `header:"If-Match" doc:"The etag that the edit started from. The answer is 412 if someone has saved the case since."`
	Body    ScenarioText
}

func (a *API) editCase(ctx context.Context, in *editCaseInput) (*reply[savedCase], error) {
	if _, err := in.Body.parse(); err != nil {
		return nil, err
	}
	c := settings.Case{ID: in.ID, YAML: in.Body.YAML, Author: caller(ctx).Name}
	err := a.Settings.ReplaceCase(ctx, c, func(stored settings.Case) error {
		if (&conditional.Params{IfMatch: in.IfMatch}).PreconditionFailed(stored.Tag(), time.Time{}) != nil {
			return huma.Error412PreconditionFailed(
				"this case was saved by " + cmp.Or(stored.Author, "someone") + " after you opened it, so nothing was overwritten")
		}
		return nil
	})
	return replyWith(savedCase{ID: c.ID, ETag: strconv.Quote(c.Tag())}, err)
}

func (a *API) deleteCase(ctx context.Context, in *idPath) (*struct{}, error) {
	return nil, a.Settings.DeleteCase(ctx, in.ID)
}

type runCasesInput struct {
	ID string `query:"id" doc:"Run only this case."`
}

func (a *API) runCases(ctx context.Context, in *runCasesInput) (*reply[list[labCase]], error) {
	cases, err := a.cases(ctx, in.ID)
	if err != nil {
		return nil, err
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
