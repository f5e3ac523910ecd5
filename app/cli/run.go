package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/app/results"
	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

type runCommand struct {
	Scenarios []string `arg:"" optional:"" name:"scenario" help:"YAML files, or folders of them. With none, the built-in scenarios."`
	scorecardFlags
}

func (c runCommand) Run(ctx context.Context, env environment) error {
	scenarios, err := c.load()
	if err != nil {
		return err
	}
	runs, err := lab.RunAll(ctx, scenarios)
	if err != nil {
		return err
	}
	var all results.Results
	for i, run := range runs {
		item := results.Item{Name: scenarios[i].Name, Passed: run.Passed(), Failures: run.Failures, Reports: run.Reports}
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
	for _, path := range c.Scenarios {
		files, err := scenarioFiles(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			s, err := readScenario(file)
			if err != nil {
				return nil, err
			}
			scenarios = append(scenarios, s)
		}
	}
	return scenarios, nil
}

// scenarioFiles is the file itself, or the YAML files at any depth in a folder.
func scenarioFiles(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	var files []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(name))) {
			files = append(files, filepath.Join(path, name))
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no .yaml or .yml file", path)
	}
	return files, err
}
