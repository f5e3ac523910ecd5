package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/app/transfer"
	"github.com/rejoin-console/rejoin/backend/folder"
)

const progressInterval = 2 * time.Second

type importCommand struct {
	Files  []string `arg:"" name:"file" help:"JSON, JSON Lines or CSV; - reads standard input."`
	Source string   `help:"The source to add to, made if it is new. Without it, each row must name its own."`
	localeFlags
	JSON bool `help:"Print JSON, one line a file."`
}

func (c importCommand) Run(ctx context.Context, env environment) error {
	return env.withFolder(ctx, func(data *folder.Folder) error {
		var failures []error
		for _, name := range c.Files {
			if err := c.importFile(ctx, env, data, name); err != nil {
				failures = append(failures, fmt.Errorf("%s: %s", name, terminal.Text(err.Error())))
			}
			if ctx.Err() != nil {
				break
			}
		}
		return errors.Join(failures...)
	})
}

func (c importCommand) importFile(ctx context.Context, env environment, data *folder.Folder, name string) error {
	file, size := env.Stdin, int64(0)
	if name != "-" {
		opened, err := os.Open(name)
		if err != nil {
			return errors.Unwrap(err) // the caller names the file
		}
		defer opened.Close()
		if info, err := opened.Stat(); err == nil {
			size = info.Size()
		}
		file = opened
	}
	result, err := transfer.Import(ctx, data.Inbox, file, transfer.ImportOptions{
		Source:   c.Source,
		Locale:   c.locale(),
		Progress: printProgress(env.Stderr, name, size),
	})
	for _, problem := range result.Problems {
		fmt.Fprintf(env.Stderr, "%s: line %d: %s\n", name, problem.Line, terminal.Text(problem.Error))
	}
	if err != nil {
		return err
	}
	if c.JSON {
		err = terminal.JSON(env.Stdout, struct {
			File string `json:"file"`
			transfer.Result
		}{name, result})
	} else {
		_, err = fmt.Fprintf(env.Stdout, "%s: %d added, %d already there, %d rejected\n", name, result.Added, result.Duplicates, result.Rejected)
	}
	if err == nil && result.Rejected > 0 {
		err = fmt.Errorf("%d of %d rows rejected; correct them and import the file again, which adds only what is missing", result.Rejected, result.Rows())
	}
	return err
}

// printProgress says nothing about a short import. A size of 0 is unknown.
func printProgress(out io.Writer, name string, size int64) func(transfer.Result, int64) {
	printed := time.Now()
	return func(sofar transfer.Result, bytesRead int64) {
		if time.Since(printed) < progressInterval {
			return
		}
		printed = time.Now()
		if size > 0 {
			fmt.Fprintf(out, "%s: %d rows, %d%%\n", name, sofar.Rows(), 100*bytesRead/size)
		} else {
			fmt.Fprintf(out, "%s: %d rows\n", name, sofar.Rows())
		}
	}
}
