package cli

import (
	"context"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/app/transfer"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/search"
)

type exportCommand struct {
	Query  []string        `arg:"" optional:"" help:"A search, as in: source:eu-prod finding:grace_expired. Put -- before one with a minus sign. Without one, every report."`
	Format transfer.Format `enum:"jsonl,csv" default:"jsonl" help:"jsonl for whole reports, or csv for their summaries."`
	JSON   bool            `hidden:""` // every command that prints takes it, and here it is the default
}

func (c exportCommand) Run(ctx context.Context, env environment) error {
	query, err := search.Parse(strings.Join(c.Query, " "), time.Now())
	if err != nil {
		return err
	}
	return env.withFolder(ctx, func(data *folder.Folder) error {
		return transfer.Export(ctx, data.Inbox, query, c.Format, env.Stdout)
	})
}
