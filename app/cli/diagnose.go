package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

type diagnoseCommand struct {
	reportFile
	JSON bool `help:"Print each report in its stored form, one a line."`
}

func (c diagnoseCommand) Run(env environment) error {
	return c.eachDiagnosed(env, func(report reconnect.Report, first bool) error {
		if c.JSON {
			return terminal.JSON(env.Stdout, report)
		}
		if !first {
			fmt.Fprint(env.Stdout, "\n---\n\n")
		}
		return terminal.Explanation(env.Stdout, report)
	})
}

// reportFile is the input of a command that stores nothing.
type reportFile struct {
	File *os.File `arg:"" help:"Reports as JSON, JSON Lines or CSV; - reads standard input."`
	localeFlags
}

// eachDiagnosed uses every report of the file that it can, names those that are
// bad, and then fails if there was one.
func (f reportFile) eachDiagnosed(env environment, use func(report reconnect.Report, first bool) error) error {
	file := f.File
	defer file.Close()
	var used, bad int
	for row, err := range ingest.Rows(file, f.locale()) {
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name(), err)
		}
		if row.Event != nil {
			row.Err = errors.New("this is an event, not a report")
		}
		if row.Err == nil {
			// An export whose timeline has expired has only its findings left.
			if row.Report.Findings == nil || len(row.Report.Timeline) > 0 {
				row.Report = diagnose.Diagnose(row.Report)
			}
			if row.Err = use(row.Report, used == 0); row.Err == nil {
				used++
				continue
			}
			if !errors.Is(row.Err, reconnect.ErrInvalid) {
				return row.Err
			}
		}
		bad++
		fmt.Fprintf(env.Stderr, "line %d: %s\n", row.Line, terminal.Text(row.Err.Error()))
	}
	switch {
	case bad > 0:
		return fmt.Errorf("%s: %d of %d reports could not be read", file.Name(), bad, bad+used)
	case used == 0:
		return fmt.Errorf("%s holds no reports", file.Name())
	default:
		return nil
	}
}
