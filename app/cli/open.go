package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/pkg/browser"

	"github.com/rejoin-console/rejoin/app/api"
	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/window"
)

type openCommand struct {
	consoleFlags
}

func (c openCommand) Run(ctx context.Context, env environment) error {
	collectSooner()
	if window.Available() {
		return c.inWindow(ctx, env)
	}
	return c.inBrowser(ctx, env)
}

func (c openCommand) inWindow(ctx context.Context, env environment) error {
	options := c.options(env)
	options.WindowOrigins = window.Origins()
	running, err := console.Start(ctx, options)
	if err != nil {
		// Someone who clicked an icon has no terminal to read this in.
		return errors.Join(err, window.Run(window.Options{Data: env.Data, Failure: err}))
	}
	printAddresses(env, running)
	err = window.Run(window.Options{Data: env.Data, Boot: api.Boot{API: running.URL, Key: running.OwnerKey}})
	return errors.Join(err, running.Close())
}

func (c openCommand) inBrowser(ctx context.Context, env environment) error {
	running, err := console.Start(ctx, c.options(env))
	if err != nil {
		return err
	}
	printAddresses(env, running)
	go func() { // the opener may not return until the browser exits
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		if browser.OpenURL(running.URL+"/#code="+running.API.NewSignInCode()) != nil {
			fmt.Fprintln(env.Stderr, "No browser could be opened here; use the link above.")
		}
	}()
	<-ctx.Done()
	return running.Close()
}
