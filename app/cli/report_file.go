package cli

import (
	"errors"
	"fmt"
	"iter"
	"os"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// reportFile is the input of a command that stores nothing.
type reportFile struct {
	File *os.File `arg:"" help:"Reports as JSON, JSON Lines or CSV; - reads standard input."`
	localeFlags
}

func (f reportFile) eachDiagnosed(env environment, use func(report reconnect.Report, first bool) error) error {
	defer f.File.Close()
	return eachDiagnosed(env, f.File.Name(), ingest.Rows(f.File, f.locale()), use)
}

// eachDiagnosed uses every report of a file that it can, names those that are
// bad, and then fails if there was one.
func eachDiagnosed(
	env environment, name string, rows iter.Seq2[ingest.Row, error], use func(report reconnect.Report, first bool) error,
) error {
	var used, bad int
	for row, err := range rows {
		if errors.Is(err, ingest.ErrNoRows) || row.Event != nil {
			return fmt.Errorf(`%s holds no reports: "rejoin diagnose --json" makes them from a log or from events`, name)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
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
		return fmt.Errorf("%s: %d of %d reports could not be read", name, bad, bad+used)
	case used == 0:
		return fmt.Errorf("%s holds no reports", name)
	default:
		return nil
	}
}
