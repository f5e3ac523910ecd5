package cli

import (
	"context"
	"fmt"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/store"
)

type backupCommand struct {
	File string `arg:"" help:"The new file. To restore it, put it in an empty data folder as rejoin.db."`
	JSON bool   `help:"Print JSON."`
}

func (c backupCommand) Run(ctx context.Context, env environment) error {
	if err := env.checkHoldsData(); err != nil {
		return err
	}
	if err := store.Backup(ctx, env.Data, c.File); err != nil {
		return err
	}
	if c.JSON {
		return terminal.JSON(env.Stdout, map[string]string{"file": c.File})
	}
	_, err := fmt.Fprintf(env.Stdout, "Wrote %s. To restore it, put it in an empty data folder as %s.\n",
		terminal.Text(c.File), store.DatabaseFile)
	return err
}
