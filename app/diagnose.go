package app

import (
	"fmt"
	"io"
	"os"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

type diagnoseCommand struct {
	File *os.File `arg:"" help:"Reports as JSON, JSON Lines or CSV; - reads standard input."`
	JSON bool     `help:"Print each report in its stored form, one a line."`
}

// Run explains every report that it can read, and fails if there was one it could not.
func (c diagnoseCommand) Run(env environment) error {
	defer c.File.Close()
	var printed, bad int
	for row, err := range ingest.Rows(c.File, ingest.Locale{}) {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", c.File.Name(), err)
		case row.Err != nil:
			bad++
			fmt.Fprintf(env.Stderr, "line %d: %s\n", row.Line, terminal.Text(row.Err.Error()))
		default:
			if err := c.print(env.Stdout, row.Report, printed == 0); err != nil {
				return err
			}
			printed++
		}
	}
	switch {
	case bad > 0:
		return fmt.Errorf("%s: %d of %d reports could not be read", c.File.Name(), bad, bad+printed)
	case printed == 0:
		return fmt.Errorf("%s holds no reports", c.File.Name())
	default:
		return nil
	}
}

func (c diagnoseCommand) print(w io.Writer, report reconnect.Report, first bool) error {
	// An export whose timeline has expired has only its findings left.
	if report.Findings == nil || len(report.Timeline) > 0 {
		report = diagnose.Diagnose(report)
	}
	if c.JSON {
		return terminal.JSON(w, report)
	}
	if !first {
		fmt.Fprint(w, "\n---\n\n")
	}
	return terminal.Explanation(w, report)
}
