package cli

import (
	"context"
	"fmt"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/inbox"
)

type eraseCommand struct {
	Player string `arg:"" help:"The player's exact ID."`
	Source string `help:"Erase from this source alone."`
	JSON   bool   `help:"Print JSON."`
}

func (c eraseCommand) Run(ctx context.Context, env environment) error {
	return env.withExistingInbox(ctx, func(in *inbox.Inbox) error {
		erased, err := console.Erase(ctx, in, env.Data, c.Source, c.Player)
		if err != nil {
			return err
		}
		if c.JSON {
			return terminal.JSON(env.Stdout, map[string]int{"reports": erased})
		}
		_, err = fmt.Fprintf(env.Stdout, "Reports of %s erased: %d\n", terminal.Text(c.Player), erased)
		return err
	})
}
