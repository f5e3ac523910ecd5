package cli

import (
	"context"
	"time"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/app/tuning"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

type tuneCommand struct {
	Source        string         `required:"" help:"The source whose drops are used."`
	Grace         *graceFlag     `placeholder:"D" help:"A grace period to try, such as 45s or forever."`
	TokenLifetime *time.Duration `placeholder:"D" help:"A token lifetime to try, such as 10m."`
	Target        float64        `placeholder:"SHARE" help:"The share of returning players that advice aims to save (default 0.95)."`
	Filter        string         `placeholder:"QUERY" help:"An inbox filter, such as 'connection:cellular since:7d'."`
	Split         string         `placeholder:"NAME" help:"The attribute to split by."`
	JSON          bool           `help:"Print JSON."`
}

func (c tuneCommand) Run(ctx context.Context, env environment) error {
	request := tuning.Request{
		Scope: tuning.Scope{Source: c.Source, Filter: c.Filter},
		Grace: (*reconnect.Millis)(c.Grace), Target: c.Target, Split: c.Split,
	}
	if c.TokenLifetime != nil {
		request.TokenLifetime = new(reconnect.MillisOf(*c.TokenLifetime))
	}
	return env.withFolder(ctx, func(data *folder.Folder) error {
		view, err := tuning.Ask(ctx, data, request, time.Now())
		if err != nil {
			return err
		}
		if c.JSON {
			return terminal.JSON(env.Stdout, view)
		}
		return view.Print(env.Stdout)
	})
}
