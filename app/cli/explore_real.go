package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/alecthomas/kong"

	"github.com/rejoin-console/rejoin/app/results"
	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
)

// realExploration is what --real --json prints.
type realExploration struct {
	exploration
	Verdict   checklist.Verdict     `json:"verdict"`
	Unproven  int                   `json:"unproven_runs"`
	Promises  reconnect.Promises    `json:"promises"`
	Finding   reconnect.FindingName `json:"finding,omitempty"`
	Confirmed *int                  `json:"confirmed,omitempty"`
}

func (c *exploreCommand) onRealGame(ctx context.Context, command *kong.Context, env environment) error {
	const atOnce = 8
	g, err := c.Game.game(command, env)
	switch {
	case err != nil:
		return err
	case len(c.Bug) > 0:
		return errors.New("--bug plants a bug in the simulated server, so it does not go with --real")
	case c.Runs < 1 || c.For <= 0 || c.Players < 1 || c.Players > 4:
		return errors.New("--runs and --for must be above 0, and --players from 1 to 4")
	}
	stop, err := g.Open()
	if err != nil {
		return err
	}
	defer stop()

	var doing atomic.Value
	doing.Store("0 runs done")
	progress := c.Game.showStatus(env, func() (string, []string) { return doing.Load().(string), nil })
	found, err := g.Bench(atOnce).Explore(ctx, checklist.Search{
		Seed: c.Seed, Runs: c.Runs, For: c.For, Players: c.Players,
		Known: g.allowsAnywhere, Progress: func(text string) { doing.Store(text) },
	})
	progress.stop()
	switch {
	case found.Found != nil: // even after an interrupt, for it may have taken long to find
		return c.reportReal(env, g, found)
	case ctx.Err() != nil:
		return errInterrupted
	case err != nil:
		return err
	default:
		return c.reportNothing(env, found)
	}
}

// allowsAnywhere takes an allowance's finding whatever its check, as a random run has none.
func (g game) allowsAnywhere(failure checklist.Failure) bool {
	for _, allowance := range g.allow {
		if allowance.Finding != "" && allowance.Finding == failure.Finding {
			return true
		}
	}
	return false
}

func (c *exploreCommand) reportNothing(env environment, found checklist.Exploration) (err error) {
	verdict := checklist.Pass
	if len(found.Doubts) == found.Runs {
		verdict, err = checklist.Unproven, errUnproven
	}
	if c.JSON {
		return cmp.Or(terminal.JSON(env.Stdout, realExploration{
			exploration: exploration{Passed: err == nil, Runs: found.Runs},
			Verdict:     verdict, Unproven: len(found.Doubts), Promises: found.Promises,
		}), err)
	}
	fmt.Fprintf(env.Stdout, "No bug was found in %d runs from seed %d.\n", found.Runs, c.Seed)
	if shown := (results.Item{Promises: found.Promises}).Shown(); shown != "" {
		fmt.Fprintln(env.Stdout, "Promises", shown)
	}
	if len(found.Doubts) > 0 {
		fmt.Fprintf(env.Stdout, "%d were unproven. The first: %s\n", len(found.Doubts), terminal.Text(found.Doubts[0]))
	}
	return err
}

func (c *exploreCommand) reportReal(env environment, g game, search checklist.Exploration) error {
	found, verdict, status := search.Found, checklist.Fail, errFailed
	if found.Confirmed == 0 && found.Reruns > 0 {
		verdict, status = checklist.Unproven, errUnproven
	}
	file, text := cmp.Or(c.Out, fmt.Sprintf("explore-%d.yaml", found.Seed)), found.Case(g.Game()).YAML()
	unsaved, replay := os.WriteFile(file, text, 0o644), "rejoin check "+quotePaths([]string{file})
	if c.JSON {
		return cmp.Or(terminal.JSON(env.Stdout, realExploration{
			exploration: exploration{
				Runs: search.Runs, Seed: &found.Seed, Detail: found.Failure.Text,
				Scenario: string(text), File: file, Replay: replay,
			},
			Verdict: verdict, Unproven: len(search.Doubts), Promises: search.Promises,
			Finding: found.Failure.Finding, Confirmed: &found.Confirmed,
		}), unsaved, status)
	}
	fmt.Fprintf(env.Stdout, "The run with seed %d failed:\n  %s\n\n", found.Seed, terminal.Text(found.Failure.String()))
	fmt.Fprintf(env.Stdout, "Shrunk to %d of its %d steps, which failed so again in %d of %d runs:\n\n%s\n",
		len(found.Scenario.Steps), found.Steps, found.Confirmed, found.Reruns, text)
	if unsaved != nil {
		return unsaved
	}
	fmt.Fprintf(env.Stdout, "Saved as %s. To replay it:\n  %s\n", file, replay)
	return status
}
