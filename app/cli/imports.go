package cli

import (
	"cmp"
	"context"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/folder"
)

type importsCommand struct {
	List importsListCommand `cmd:"" default:"withargs" help:"List past imports."`
	Undo importsUndoCommand `cmd:"" help:"Remove what an import added, and put back what it replaced."`
}

type importsListCommand struct {
	JSON bool `help:"Print JSON."`
}

func (c importsListCommand) Run(ctx context.Context, env environment) error {
	if err := env.checkHoldsData(); err != nil {
		return err
	}
	return env.withFolder(ctx, func(data *folder.Folder) error {
		imports, err := data.Inbox.Imports(ctx)
		if err != nil {
			return err
		}
		if c.JSON {
			return terminal.JSON(env.Stdout, map[string]any{"items": imports, "total": len(imports)})
		}
		table := tabwriter.NewWriter(env.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tWHEN (UTC)\tSOURCE\tFORMAT\tADDED\tREPLACED\tFILE")
		for _, past := range imports {
			if !past.Finished {
				past.Name += " (unfinished)"
			}
			fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%d\t%s\n",
				past.ID, past.At.Format(time.DateTime), cmp.Or(past.Source, "-"), terminal.Text(past.Format),
				countHeld(past.Added, past.Holds), past.Replaced, terminal.Text(past.Name))
		}
		return table.Flush()
	})
}

type importsUndoCommand struct {
	ID int64 `arg:"" help:"The import's number in the list."`
}

func (c importsUndoCommand) Run(ctx context.Context, env environment) error {
	if err := env.checkHoldsData(); err != nil {
		return err
	}
	return env.withFolder(ctx, func(data *folder.Folder) error {
		done := sayWhile(env.Stderr, "undoing the import")
		undone, err := console.UndoImport(ctx, data, env.Data, c.ID)
		if done(); err != nil {
			return err
		}
		fmt.Fprintf(env.Stdout, "%s: %s removed, %d put back\n",
			terminal.Text(undone.Name), countHeld(undone.Added-undone.Expired, undone.Holds), undone.Replaced)
		if undone.Expired > 0 {
			return fmt.Errorf("%d of its events had left the journal, so the reports made of them stay. "+
				"This search finds them: source:%s at:%s..%s", undone.Expired, undone.Source,
				undone.Since.Format(time.RFC3339), undone.Until.Add(time.Second).Format(time.RFC3339))
		}
		return nil
	})
}
