package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/alecthomas/kong"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// onRealGame stages one report, since each takes minutes: the file's first with a broken promise.
func (c *reproduceCommand) onRealGame(ctx context.Context, command *kong.Context, env environment) error {
	const atOnce = 10
	g, err := c.Game.game(command, env)
	if err != nil {
		return err
	}
	if c.Runs < 1 || c.Runs > mostRepeats {
		return errors.New("--runs is from 1 to 100")
	}
	var chosen reconnect.Report
	reports := 0
	err = c.eachDiagnosed(env, func(report reconnect.Report, first bool) error {
		if reports++; first || !breaksPromise(chosen) && breaksPromise(report) {
			chosen = report
		}
		return nil
	})
	if err != nil {
		return err
	}
	if reports > 1 {
		fmt.Fprintln(env.Stderr, terminal.Text(fmt.Sprintf("Of %d reports, staging only %s's drop at %s.",
			reports, chosen.Player, chosen.At.Format("2006-01-02 15:04:05"))))
	}
	stop, err := g.Open()
	if err != nil {
		return err
	}
	defer stop()
	progress := c.Game.showStatus(env, func() (string, []string) { return "staging the drop", g.Progress() })
	found, err := g.Bench(atOnce).Reproduce(ctx, chosen, c.Runs)
	progress.stop()
	switch {
	case ctx.Err() != nil:
		return errInterrupted
	case err != nil:
		return err
	case c.JSON:
		return terminal.JSON(env.Stdout, found)
	}
	fmt.Fprintln(env.Stdout, "#", terminal.Text(found.Verdict))
	for _, try := range found.Tries {
		fmt.Fprintf(env.Stdout, "#   %d of %d: %s\n", try.Broke, try.Runs, try.Faults)
	}
	_, err = fmt.Fprint(env.Stdout, found.YAML)
	return err
}

func breaksPromise(report reconnect.Report) bool {
	return len(report.Promises.With(reconnect.Broken)) > 0
}
