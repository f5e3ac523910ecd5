package cli

import (
	"context"
	"fmt"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/folder"
)

type eraseCommand struct {
	Player string `arg:"" help:"The player's exact ID."`
	Source string `help:"Erase from this source alone."`
	JSON   bool   `help:"Print JSON."`
}

func (c eraseCommand) Run(ctx context.Context, env environment) error {
	if err := env.checkHoldsData(); err != nil {
		return err
	}
	return env.withFolder(ctx, func(data *folder.Folder) error {
		erased, err := console.Erase(ctx, data, env.Data, c.Source, c.Player)
		if err != nil {
			return err
		}
		if c.JSON {
			return terminal.JSON(env.Stdout, erased)
		}
		_, err = fmt.Fprintf(env.Stdout, "Reports of %s erased: %d\n", terminal.Text(c.Player), erased.Reports)
		if err == nil && erased.Pending {
			_, err = fmt.Fprintln(env.Stdout, "Pending: another program, such as a backup, is still reading the old data. "+
				"Once it has finished, the console or the next command on this folder overwrites the bytes.")
		}
		return err
	})
}
