package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/app/transfer"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/logs"
)

type importCommand struct {
	Files  []string `arg:"" name:"file" help:"Logs, events or reports, plain or gzipped; - reads standard input."`
	Source string   `help:"The source to add to, made if it is new. Without it, each row must name its own."`
	DryRun bool     `help:"Show how each file is read, and store nothing."`
	AsNew  bool     `help:"Take no file for a version of an earlier one, however like it is."`
	logFlags
	localeFlags
	JSON bool `help:"Print JSON, one line a file."`
}

func (c importCommand) Run(ctx context.Context, env environment) error {
	options, err := c.options(c.locale())
	if err != nil {
		return err
	}
	inputs := logs.Inputs(expandPatterns(c.Files), env.Stdin, options)
	importer := transfer.Importer{Source: c.Source, AsNew: c.AsNew}
	if c.DryRun {
		return c.importAll(ctx, env, importer, inputs)
	}
	return env.withFolder(ctx, func(data *folder.Folder) error {
		importer.Data = data
		importer.Finish = func(ctx context.Context, source string) error {
			defer sayWhile(env.Stderr, "cutting the events into drops")()
			return console.FinishImport(ctx, data, env.Data, source)
		}
		return c.importAll(ctx, env, importer, inputs)
	})
}

// importAll goes on after a file that cannot be read.
func (c importCommand) importAll(ctx context.Context, env environment, importer transfer.Importer, inputs []*logs.Input) error {
	progress := startProgress(env.Stderr, inputs)
	defer progress.stop()
	reports, events := partInputs(inputs)
	var failures []error
	for _, input := range reports {
		failures = append(failures, input.Use(ctx, func(ctx context.Context, file *logs.File) error {
			progress.follow(file)
			result, err := importer.Reports(ctx, file)
			if err != nil {
				err = fmt.Errorf("%s: %w", file.Name, err)
			}
			return c.print(env, file.Name, result, err)
		}))
		if ctx.Err() != nil {
			return errors.Join(failures...)
		}
	}
	if len(events) == 0 {
		return errors.Join(failures...)
	}
	var err error
	log := importer.Log()
	for i := 0; i < len(events) && err == nil; i++ {
		err = events[i].Use(ctx, func(ctx context.Context, file *logs.File) error {
			progress.follow(file)
			return log.Read(ctx, file)
		})
	}
	progress.follow(nil)
	result, err := log.Close(ctx, err)
	return errors.Join(append(failures, c.print(env, log.Name(), result, err))...)
}

// print gives the error with which the command should end.
func (c importCommand) print(env environment, name string, result transfer.Result, err error) error {
	if printProblems(env.Stderr, name, result.Problems); err != nil {
		return err
	}
	switch {
	case c.JSON && c.DryRun:
		err = terminal.JSON(env.Stdout, struct {
			File string `json:"file"`
			transfer.Result
			Preview logs.Preview `json:"preview"`
		}{name, result, result.Preview})
	case c.JSON:
		err = terminal.JSON(env.Stdout, struct {
			File string `json:"file"`
			transfer.Result
		}{name, result})
	case c.DryRun:
		result.Preview.Notes = append(result.Notes, result.Preview.Notes...)
		err = terminal.Preview(env.Stdout, name, result.Preview)
		fmt.Fprintf(env.Stdout, "%s: %s read, %d rejected; nothing was stored\n",
			terminal.Text(name), countHeld(result.Read, result.Holds), result.Rejected)
	default:
		_, err = fmt.Fprintf(env.Stdout, "%s: %s\n", terminal.Text(name), countsOf(result))
		printNotes(env.Stderr, result.Notes)
	}
	if result.Rejected > 0 {
		err = cmp.Or(err, fmt.Errorf(
			"%s: %d of %d rows rejected; correct them and import the file again, which adds only what is missing",
			name, result.Rejected, result.Read+result.Rejected))
	}
	return err
}

// countHeld spells a number of what a file holds, which is "events" or "reports".
func countHeld(n int, holds string) string {
	return english.Plural(n, strings.TrimSuffix(holds, "s"), holds)
}

func countsOf(result transfer.Result) string {
	added := fmt.Sprint(result.Added, " added")
	if result.Holds == "events" {
		added = countHeld(result.Added, result.Holds) + " added"
	}
	if result.Replaced > 0 {
		added += fmt.Sprint(", ", result.Replaced, " replaced")
	}
	return fmt.Sprintf("%s, %d already there, %d rejected", added, result.Duplicates, result.Rejected)
}
