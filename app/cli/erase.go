package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/folder"
)

type eraseCommand struct {
	Player string `arg:"" help:"The game's ID for the player, a tap's name for them, or their device's name."`
	Source string `help:"Erase from this source alone."`
	DryRun bool   `help:"Show what would go, and erase nothing."`
	Yes    bool   `help:"Do not ask first. Only a terminal is asked."`
	JSON   bool   `help:"Print JSON."`
}

func (c eraseCommand) Run(ctx context.Context, env environment) error {
	if err := env.checkHoldsData(); err != nil {
		return err
	}
	return env.withFolder(ctx, func(data *folder.Folder) error {
		found, err := console.FindPlayer(ctx, data, env.Data, c.Source, c.Player)
		switch {
		case err != nil:
			return err
		case c.DryRun && c.JSON:
			return terminal.JSON(env.Stdout, found)
		case c.DryRun:
			return terminal.Footprints(env.Stdout, found)
		}
		if err := errors.Join(terminal.Footprints(env.Stderr, found), c.confirm(ctx, env)); err != nil {
			return err
		}
		erased, err := console.Erase(ctx, data, env.Data, c.Source, c.Player)
		if err != nil {
			return err
		}
		return c.print(env, erased)
	})
}

func (c eraseCommand) confirm(ctx context.Context, env environment) error {
	if input, isFile := env.Stdin.(*os.File); c.Yes || !isFile || !term.IsTerminal(int(input.Fd())) {
		return nil
	}
	_, _ = fmt.Fprint(env.Stderr, "Erase this for good? [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(env.Stdin).ReadString('\n') // no answer is a no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	}
	return errors.New("nothing was erased")
}

func (c eraseCommand) print(env environment, erased folder.Erasure) error {
	if c.JSON {
		return terminal.JSON(env.Stdout, erased)
	}
	_, err := fmt.Fprintf(env.Stdout, "Reports of %s erased: %d\n", terminal.Text(strings.TrimSpace(c.Player)), erased.Reports)
	if err == nil && erased.Pending {
		_, err = fmt.Fprintln(env.Stdout, "Pending: another program, such as a backup, is still reading the old data. "+
			"Once it has finished, the console or the next command on this folder overwrites the bytes.")
	}
	return err
}
