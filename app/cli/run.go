package cli

import (
	"context"
	"fmt"

	"github.com/rejoin-console/rejoin/app/results"
	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

type runCommand struct {
	Scenarios   []string `arg:"" optional:"" name:"scenario" help:"YAML files, folders of them, or patterns. With none, the built-in scenarios."`
	WithoutBugs bool     `help:"Run on the correct server, whatever bugs a scenario plants."`
	scorecardFlags
}

func (c runCommand) Run(ctx context.Context, env environment) error {
	scenarios, err := c.load()
	if err != nil {
		return err
	}
	if c.WithoutBugs {
		for i := range scenarios {
			scenarios[i].Bugs = nil
		}
	}
	runs, err := lab.RunAll(ctx, scenarios)
	if err != nil {
		return err
	}
	var all results.Results
	for i, run := range runs {
		item := results.OfScenario(scenarios[i].Name, run.Failures, run.Reports)
		c.announce(env, item)
		for _, skipped := range run.Skipped {
			fmt.Fprintln(env.Stderr, terminal.Text(item.Name+": "+skipped))
		}
		all.Items = append(all.Items, item)
	}
	return c.conclude(env, "rejoin run", all)
}

func (c runCommand) load() ([]scenario.Scenario, error) {
	var scenarios []scenario.Scenario
	if len(c.Scenarios) == 0 {
		builtins, err := scenario.Builtins()
		for _, builtin := range builtins {
			scenarios = append(scenarios, builtin.Scenario)
		}
		return scenarios, err
	}
	files, err := readScenarios(c.Scenarios)
	for _, file := range files {
		scenarios = append(scenarios, file.Scenario)
	}
	return scenarios, err
}
