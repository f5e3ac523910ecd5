package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/alecthomas/kong"

	"github.com/rejoin-console/rejoin/app/results"
	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/sim/checklist"
)

const mostRepeats = 100

var errInterrupted = errors.New("interrupted")

type checkCommand struct {
	Game gameFlags `embed:""`

	Only          []string `placeholder:"NAME" help:"Run only these checks or cases."`
	Repeat        int      `default:"1" placeholder:"N" help:"Run each check N times, and count the worst."`
	AllowUnproven bool     `help:"Exit with 0, not 3, if a check is unproven."`
	Keep          string   `type:"path" default:"rejoin-failures" placeholder:"DIR" help:"Where to keep each failure's reports and output (${default})."`
	scorecardFlags

	Scenarios []string `arg:"" optional:"" name:"case" help:"Files, folders or patterns of cases, to run in place of the built-in checks."`
}

// Help adds to the command's own page.
func (*checkCommand) Help() string {
	return "rejoin.yaml holds these flags; `rejoin init` writes one. The client's command may also end the line, after --. " +
		"The exit status is 0 if all passed, 1 if one failed, 2 for bad input and 3 if one is unproven."
}

func (c *checkCommand) Run(ctx context.Context, command *kong.Context, env environment) error {
	g, err := c.Game.game(command, env)
	if err != nil {
		return err
	}
	if c.Repeat < 1 || c.Repeat > mostRepeats {
		return fmt.Errorf("%s: a check is run from 1 to %d times", g.file.origin("repeat"), mostRepeats)
	}
	checks, leftOut, err := c.checks(g)
	if err != nil {
		return err
	}
	stop, err := g.Open()
	if err != nil {
		return err
	}
	defer stop()
	all, err := c.run(ctx, env, g, checks)
	if ctx.Err() != nil {
		return errInterrupted
	}
	if err != nil {
		return err
	}
	all.LeftOut = leftOut
	kept, unkept := all.Keep(c.Keep)
	err = c.conclude(env, "rejoin check", all)
	if len(kept) > 0 && !c.JSON {
		fmt.Fprintf(env.Stdout, "To open the failures in the console:\n  rejoin import --source check %s\n",
			terminal.Text(quotePaths(kept)))
	}
	if unkept != nil {
		fmt.Fprintln(env.Stderr, "The failures could not be kept:", terminal.Lines(unkept.Error()))
	}
	if err == nil && all.Unproven() > 0 && !c.AllowUnproven {
		return errUnproven
	}
	return err
}

// run announces each check once all its repeats are in.
func (c *checkCommand) run(ctx context.Context, env environment, g game, checks []checklist.Check) (results.Results, error) {
	all := results.Results{Items: make([]results.Item, len(checks))}
	runs := make([][]checklist.Result, len(checks))
	var finished atomic.Int64
	progress := c.Game.showStatus(env, func() (string, []string) {
		return fmt.Sprintf("%d of %d done", finished.Load(), len(checks)*c.Repeat), g.Progress()
	})
	defer progress.stop()

	decides := func(check string, failure checklist.Failure) bool { return !g.allows(check, failure) }
	every, err := g.Run(ctx, slices.Repeat(checks, c.Repeat), decides, func(i int, result checklist.Result) {
		finished.Add(1)
		i %= len(checks)
		if runs[i] = append(runs[i], result); len(runs[i]) == c.Repeat {
			all.Items[i] = results.OfCheck(runs[i], g.allow)
			progress.aside(func() { c.announce(env, all.Items[i]) })
		}
	})
	all.Unneeded = results.Unneeded(g.allow, every, len(c.Only) == 0 && len(c.Scenarios) == 0)
	return all, err
}

// checks are the built-in ones and the file's cases, or else the command line's cases.
func (c *checkCommand) checks(g game) (checks []checklist.Check, leftOut []checklist.LeftOut, err error) {
	filed, err := readCases(g.file.cases, g.Game())
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", g.file.origin("cases"), err)
	}
	given, err := readCases(c.Scenarios, g.Game())
	if err != nil {
		return nil, nil, err
	}
	if err := g.checkAllowances(slices.Concat(filed, given)); err != nil {
		return nil, nil, err
	}
	if len(given) > 0 && (len(c.Only) == 0 || g.file.lines["only"] > 0) {
		return given, nil, nil
	}
	builtIn := slices.Clone(c.Only)
	for _, check := range filed {
		if len(c.Only) == 0 || slices.Contains(c.Only, check.Name) {
			given = append(given, check)
			builtIn = slices.DeleteFunc(builtIn, func(name string) bool { return name == check.Name })
		}
	}
	if len(c.Only) == 0 || len(builtIn) > 0 {
		if checks, leftOut, err = checklist.BuiltIn(g.Game(), builtIn...); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", g.file.origin("only"), err)
		}
	}
	return append(checks, given...), leftOut, nil
}

func readCases(paths []string, game checklist.Game) (checks []checklist.Check, err error) {
	files, err := readScenarios(paths)
	for _, file := range files {
		check, err := checklist.FromScenario(file.Scenario, game)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.path, err)
		}
		checks = append(checks, check)
	}
	return checks, err
}

// checkAllowances catches a mistyped name, which would allow nothing.
func (g game) checkAllowances(cases []checklist.Check) error {
	names := checklist.BuiltInNames()
	for _, check := range cases {
		names = append(names, check.Name)
	}
	for _, a := range g.file.allow {
		if a.Check != "" && !slices.Contains(names, a.Check) {
			return fmt.Errorf("%s:%d: there is no check or case %.80q; did you mean %q?",
				g.file.path, a.line, a.Check, nearest(a.Check, names))
		}
	}
	return nil
}

// quotePaths spells paths for a shell, from the current folder where that is shorter.
func quotePaths(paths []string) string {
	here, _ := filepath.Abs(".")
	spelled := make([]string, len(paths))
	for i, path := range paths {
		if spelled[i] = strings.TrimPrefix(path, here+string(filepath.Separator)); strings.ContainsAny(spelled[i], " &()") {
			spelled[i] = `"` + spelled[i] + `"`
		}
	}
	return strings.Join(spelled, " ")
}
