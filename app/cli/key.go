package cli

import (
	"context"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/settings"
)

type keyCommand struct {
	Add    keyAddCommand    `cmd:"" help:"Make a key and print it. It cannot be shown again."`
	List   keyListCommand   `cmd:"" help:"List the keys."`
	Revoke keyRevokeCommand `cmd:"" help:"End a key, and the connections that use it."`
}

type keyAddCommand struct {
	Name   string        `arg:"" help:"Who or what the key is for. The history shows it."`
	Role   settings.Role `required:"" enum:"admin,operator,tester,viewer,server,reporter" help:"One of ${enum}."`
	Source string        `help:"The source of a server or reporter key. It is made if it is new."`
	JSON   bool          `help:"Print JSON."`
}

func (c keyAddCommand) Run(ctx context.Context, env environment) error {
	return env.withFolder(ctx, func(data *folder.Folder) error {
		secret, err := data.Settings.AddKey(ctx, settings.Key{Name: c.Name, Role: c.Role, Source: c.Source})
		if err != nil {
			return err
		}
		if c.JSON {
			return terminal.JSON(env.Stdout, map[string]string{"key": secret})
		}
		_, err = fmt.Fprintln(env.Stdout, secret)
		return err
	})
}

type keyListCommand struct {
	JSON bool `help:"Print JSON."`
}

func (c keyListCommand) Run(ctx context.Context, env environment) error {
	return env.withFolder(ctx, func(data *folder.Folder) error {
		keys, err := data.Settings.Keys(ctx)
		if err != nil {
			return err
		}
		if c.JSON {
			return terminal.JSON(env.Stdout, map[string]any{"items": keys, "total": len(keys)})
		}
		table := tabwriter.NewWriter(env.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tROLE\tSOURCE\tMADE")
		for _, key := range keys {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", key.Name, key.Role, key.Source, key.CreatedAt.Format(time.DateOnly))
		}
		return table.Flush()
	})
}

type keyRevokeCommand struct {
	Name string `arg:"" help:"The key's name."`
}

func (c keyRevokeCommand) Run(ctx context.Context, env environment) error {
	return env.withFolder(ctx, func(data *folder.Folder) error { return data.Settings.RevokeKey(ctx, c.Name) })
}
