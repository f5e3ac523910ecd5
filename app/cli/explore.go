package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/alecthomas/kong"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/sim/lab/explore"
	"github.com/rejoin-console/rejoin/sim/session"
)

type exploreCommand struct {
	Runs    int           `default:"1000" help:"How many random scenarios to try."`
	Seed    uint64        `default:"1" help:"The seed of the first. Each next one has the next."`
	Bug     []session.Bug `placeholder:"NAME" help:"Plant this bug in every run."`
	Out     string        `placeholder:"FILE" help:"Where to save a failure. The default is explore-SEED.yaml."`
	Real    bool          `help:"Search your own game, as rejoin.yaml or these flags start it."`
	For     time.Duration `default:"5m" placeholder:"D" group:"With --real" help:"How long to keep starting runs (${default})."`
	Players int           `default:"2" placeholder:"N" group:"With --real" help:"How many clients a run may drop, up to 4 (${default})."`
	Game    gameFlags     `embed:"" group:"With --real, as for check"`
	JSON    bool          `help:"Print JSON."`
}

// exploration is what --json prints.
type exploration struct {
	Passed   bool         `json:"passed"`
	Runs     int          `json:"runs"`
	Seed     *uint64      `json:"seed,omitempty"`
	Rule     explore.Rule `json:"rule,omitempty"`
	Detail   string       `json:"detail,omitempty"`
	Scenario string       `json:"scenario,omitempty"`
	File     string       `json:"file,omitempty"`
	Replay   string       `json:"replay,omitempty"`
}

func (c *exploreCommand) Run(ctx context.Context, command *kong.Context, env environment) error {
	if c.Real {
		return c.onRealGame(ctx, command, env)
	}
	if err := needsReal(command); err != nil {
		return err
	}
	failure, err := explore.Search(ctx, explore.Options{Runs: c.Runs, Seed: c.Seed, Bugs: c.Bug, Progress: c.progress(env.Stderr)})
	switch {
	case err != nil:
		return err
	case failure != nil:
		return c.report(env.Stdout, failure)
	case c.JSON:
		return terminal.JSON(env.Stdout, exploration{Passed: true, Runs: c.Runs})
	}
	_, err = fmt.Fprintf(env.Stdout, "No rule was broken in %d runs from seed %d.\n", c.Runs, c.Seed)
	return err
}

func (c *exploreCommand) progress(w io.Writer) func(int) {
	const every = 2 * time.Second
	shownAt := time.Now()
	return func(finished int) {
		if time.Since(shownAt) >= every {
			shownAt = time.Now()
			fmt.Fprintf(w, "%d of %d runs\n", finished, c.Runs)
		}
	}
}

// report prints the failure even if it cannot be saved, for it may have taken long to find.
func (c *exploreCommand) report(w io.Writer, failure *explore.Failure) error {
	found := exploration{
		Runs: failure.Run, Seed: &failure.Seed, Rule: failure.Broken, Detail: failure.Detail,
		Scenario: string(failure.Scenario.YAML()), File: cmp.Or(c.Out, fmt.Sprintf("explore-%d.yaml", failure.Seed)),
	}
	found.Replay = "rejoin run " + found.File
	if failure.Result.Passed() { // only the checkers see it, and run does not apply them
		found.Replay = fmt.Sprintf("rejoin explore --runs 1 --seed %d", failure.Seed)
		for _, bug := range c.Bug {
			found.Replay += " --bug " + string(bug)
		}
	}
	unsaved := os.WriteFile(found.File, []byte(found.Scenario), 0o644)
	if c.JSON {
		return cmp.Or(terminal.JSON(w, found), unsaved, errFailed)
	}
	fmt.Fprintf(w, "Run %d broke the rule that %s:\n  %s\n\n", failure.Run, failure.Broken, failure.Detail)
	fmt.Fprintf(w, "Shrunk to %d of its %d steps:\n\n%s\n", len(failure.Scenario.Steps), failure.Steps, found.Scenario)
	if unsaved != nil {
		return unsaved
	}
	fmt.Fprintf(w, "Saved as %s. To replay it:\n  %s\n", found.File, found.Replay)
	return errFailed
}
