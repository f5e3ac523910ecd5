package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rejoin-console/rejoin/app/follow"
	"github.com/rejoin-console/rejoin/app/kit/reporter"
	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/logs"
)

const (
	keyVariable = "REJOIN_KEY"
	// After an interrupt, what is waiting gets this long to reach the console.
	lastAttempt = 3 * time.Second
)

type followCommand struct {
	Files   []string `arg:"" name:"file" help:"A log that is being written; - reads standard input."`
	Console string   `required:"" env:"REJOIN_CONSOLE" placeholder:"URL" help:"The console's address. Its server key comes from REJOIN_KEY."`
	Source  string   `required:"" env:"REJOIN_SOURCE" help:"The source to send to."`
	logFlags
}

func (c followCommand) Run(ctx context.Context, env environment) error {
	options, err := c.options(ingest.Locale{})
	if err != nil {
		return err
	}
	address, err := url.Parse(c.Console)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return fmt.Errorf("--console %q is not an address such as http://127.0.0.1:7420", c.Console)
	}
	key := os.Getenv(keyVariable)
	if key == "" {
		return fmt.Errorf(`put a server key in %s: "rejoin key add NAME --role server --source %s" makes one`, keyVariable, c.Source)
	}
	say := func(message string) { fmt.Fprintln(env.Stderr, terminal.Lines(message)) }
	sending := reporter.New(reporter.Config{URL: c.Console, Key: key, Source: c.Source, Warn: say})
	err = sending.Check(ctx)
	if !errors.Is(err, reporter.ErrDenied) {
		if err != nil {
			say("the console does not answer yet: " + err.Error())
		}
		err = c.followAll(ctx, env, follow.Config{
			Reporter: sending, Format: options.Format, Date: options.Date, Zone: options.Locale.Zone, Say: say,
		})
	}
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastAttempt)
	defer cancel()
	// A file's lines are sent again at the next start, but a pipe's are gone.
	if unsent := sending.Close(closing); err == nil && slices.Contains(c.Files, logs.Stdin) {
		err = unsent
	}
	if refused := sending.Discarded(); err == nil && refused > 0 {
		err = fmt.Errorf("the console refused %s", logs.Count(refused, "event"))
	}
	return err
}

func (c followCommand) followAll(ctx context.Context, env environment, config follow.Config) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, name := range expandPatterns(c.Files) {
		group.Go(func() error {
			if name == logs.Stdin {
				return follow.Stream(ctx, config, "standard input", env.Stdin)
			}
			path, err := filepath.Abs(name)
			if err != nil {
				return err
			}
			id := sha256.Sum256([]byte(c.Console + "\n" + c.Source + "\n" + path))
			return follow.File(ctx, config, name, filepath.Join(env.Data, "follow", fmt.Sprintf("%x.json", id[:12])))
		})
	}
	return group.Wait()
}
