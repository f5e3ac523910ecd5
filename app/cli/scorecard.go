package cli

import (
	"bytes"
	"errors"
	"os"

	"github.com/rejoin-console/rejoin/app/results"
	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/app/ticket"
)

// scorecardFlags are shared by the commands whose items pass or fail.
type scorecardFlags struct {
	JSON     bool   `help:"Print the results as JSON."`
	JUnit    string `name:"junit" type:"path" placeholder:"FILE" help:"Also write the results as JUnit XML."`
	Markdown string `type:"path" placeholder:"FILE" help:"Also write a summary for a CI page."`
}

// announce prints one item of the scorecard, as soon as it is known.
func (f scorecardFlags) announce(env environment, item results.Item) {
	if !f.JSON {
		item.Announce(env.Stdout)
	}
}

// conclude explains each failure, and gives errFailed if there was one.
func (f scorecardFlags) conclude(env environment, suite string, all results.Results) (err error) {
	if f.JSON {
		err = terminal.JSON(env.Stdout, all)
	} else {
		all.Conclude(env.Stdout)
	}
	if f.JUnit != "" {
		var document bytes.Buffer
		err = errors.Join(err, all.WriteJUnit(&document, suite), os.WriteFile(f.JUnit, document.Bytes(), 0o666))
	}
	if f.Markdown != "" {
		err = errors.Join(err, os.WriteFile(f.Markdown, []byte(ticket.Results(suite, all)), 0o666))
	}
	if err == nil && all.Failed() > 0 {
		return errFailed
	}
	return err
}
