package cli

import (
	"context"
	"fmt"

	"github.com/alecthomas/kong"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/lab"
)

type reproduceCommand struct {
	reportFile
	Real bool      `help:"Stage the drop on your own game, as rejoin.yaml or these flags start it."`
	Runs int       `default:"5" placeholder:"N" group:"With --real" help:"How often to run the staging that breaks the promise (${default})."`
	Game gameFlags `embed:"" group:"With --real, as for check"`
	JSON bool      `help:"Print each verdict, with its trials and scenario, as a line of JSON."`
}

// Run prints the verdict as a comment, so that the output is a scenario file.
func (c *reproduceCommand) Run(ctx context.Context, command *kong.Context, env environment) error {
	if c.Real {
		return c.onRealGame(ctx, command, env)
	}
	if err := needsReal(command); err != nil {
		return err
	}
	return c.eachDiagnosed(env, func(report reconnect.Report, first bool) error {
		found, err := lab.Reproduce(ctx, report)
		if err != nil {
			return err
		}
		if c.JSON {
			return terminal.JSON(env.Stdout, found)
		}
		if !first {
			fmt.Fprintln(env.Stdout, "---")
		}
		_, err = fmt.Fprintf(env.Stdout, "# %s\n%s", terminal.Text(found.Verdict), found.YAML)
		return err
	})
}
