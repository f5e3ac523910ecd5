package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/logs"
)

// logFlags go with every command that reads a log.
type logFlags struct {
	Format string `placeholder:"NAME|FILE" help:"A log's format. By default a built-in one is recognised."`
	Date   string `placeholder:"YYYY-MM-DD" help:"The day on which a log starts, if neither its lines nor its name say."`
	Zone   string `placeholder:"ZONE" help:"The zone of times that name none, such as Europe/Berlin or +02:00."`
}

func (f logFlags) options(locale ingest.Locale) (logs.Options, error) {
	options := logs.Options{Locale: locale}
	err := options.SetClock(f.Date, f.Zone)
	if err == nil && f.Format != "" {
		options.Format, err = format.Open(f.Format)
	}
	return options, err
}

// printProblems names the bad lines of a file, or of whichever files they say.
func printProblems(out io.Writer, file string, problems []ingest.Problem) {
	for _, problem := range problems {
		fmt.Fprintln(out, terminal.Text(fmt.Sprintf("%s: line %d: %s", cmp.Or(problem.File, file), problem.Line, problem.Error)))
	}
}

func printNotes(out io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(out, terminal.Text(note))
	}
}
