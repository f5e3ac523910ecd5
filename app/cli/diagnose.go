package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/logs"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// A log with more drops than this gets a summary, in place of an explanation of each.
const fewDrops = 3

type diagnoseCommand struct {
	Files []string `arg:"" name:"file" help:"Logs, events or reports, plain or gzipped; - reads standard input."`
	logFlags
	localeFlags
	Grace  time.Duration `help:"The server's grace period, by which a log's drops are judged."`
	Player string        `placeholder:"ID" help:"Explain each drop of this player in a log, in place of the summary."`
	Lines  bool          `help:"Show which lines of a log each rule matched, and the commonest that none did."`
	JSON   bool          `help:"Print each report in its stored form, one a line."`
}

func (c diagnoseCommand) Run(ctx context.Context, env environment) error {
	options, err := c.options(c.locale())
	if err != nil {
		return err
	}
	if c.Grace < 0 {
		return errors.New("--grace cannot be negative")
	}
	if c.Lines {
		options.Fallback, _ = format.Open("rejoin") // with no format yet, its author wants the commonest lines
	}
	out := bufio.NewWriter(env.Stdout)
	env.Stdout = out
	printer := &reportPrinter{env: env, json: c.JSON}
	reports, events := partInputs(logs.Inputs(expandPatterns(c.Files), env.Stdin, options))
	var failures []error
	for _, input := range reports {
		failures = append(failures, input.Use(ctx, func(_ context.Context, file *logs.File) error {
			return eachDiagnosed(env, file.Name, file.Rows, func(report reconnect.Report, _ bool) error {
				return cmp.Or(ctx.Err(), printer.print(report))
			})
		}))
	}
	if len(events) > 0 && c.Lines {
		failures = append(failures, surveyLogs(ctx, env, events))
	} else if len(events) > 0 {
		failures = append(failures, c.diagnoseLogs(ctx, env, events, printer))
	}
	err = errors.Join(append(failures, out.Flush())...)
	printNotes(env.Stderr, printer.notes)
	return err
}

// partInputs gives the files that are each dealt with alone, and those that are read together as one log.
func partInputs(inputs []*logs.Input) (alone, together []*logs.Input) {
	isAlone := func(input *logs.Input) bool { return input.Reports || input.Err != nil }
	together = slices.DeleteFunc(slices.Clone(inputs), isAlone)
	return slices.DeleteFunc(inputs, func(input *logs.Input) bool {
		return !isAlone(input) || input.Empty && len(together) > 0 // a log that has just been rotated is empty
	}), together
}

func (c diagnoseCommand) diagnoseLogs(ctx context.Context, env environment, inputs []*logs.Input, printer *reportPrinter) error {
	var first []reconnect.Report
	diagnosis := logs.NewDiagnosis(reconnect.Terms{Grace: reconnect.MillisOf(c.Grace)}, func(report reconnect.Report) error {
		switch {
		case c.Player != "" && report.Player != c.Player:
		case c.Player != "" || c.JSON:
			return printer.print(report)
		case len(first) <= fewDrops:
			first = append(first, report)
		}
		return nil
	})
	progress := startProgress(env.Stderr, inputs)
	err := diagnosis.Run(ctx, inputs, progress.follow)
	progress.stop()
	printProblems(env.Stderr, "", diagnosis.Problems)
	switch {
	case ctx.Err() != nil || diagnosis.Events == 0:
		return cmp.Or(err, diagnosis.NothingFound())
	case c.Player != "" && printer.printed == 0:
		return cmp.Or(err, fmt.Errorf("the player %q has no drop in the log", c.Player))
	case c.JSON || c.Player != "":
		printer.notes = diagnosis.Notes()
	case len(first) == 0 || len(first) > fewDrops:
		err = errors.Join(err, terminal.LogSummary(env.Stdout, diagnosis))
	default:
		for _, report := range first {
			err = errors.Join(err, printer.print(report))
		}
		printer.notes = diagnosis.Notes()
	}
	return cmp.Or(err, leftOut(&diagnosis.Tally))
}

func leftOut(tally *logs.Tally) error {
	if tally.Rejected == 0 {
		return nil
	}
	return fmt.Errorf("%s could not be read", logs.Count(tally.Rejected, "line"))
}

// surveyLogs is the view for a format's author.
func surveyLogs(ctx context.Context, env environment, inputs []*logs.Input) error {
	reading := logs.NewReading(func([]reconnect.Event, time.Time) error { return nil })
	reading.Survey = logs.NewSurvey()
	for _, input := range inputs {
		if err := input.Use(ctx, reading.Read); err != nil {
			return err
		}
	}
	if reading.Format == nil {
		return errors.New("--lines is for a log, and this is a file of events")
	}
	printProblems(env.Stderr, "", reading.Problems)
	return cmp.Or(terminal.Survey(env.Stdout, reading), leftOut(&reading.Tally))
}

type reportPrinter struct {
	env     environment
	json    bool
	printed int
	notes   []string // for after the reports
}

func (p *reportPrinter) print(report reconnect.Report) error {
	if p.printed++; p.json {
		return terminal.JSON(p.env.Stdout, report)
	}
	if p.printed > 1 {
		fmt.Fprint(p.env.Stdout, "\n---\n\n")
	}
	return terminal.Explanation(p.env.Stdout, report)
}
