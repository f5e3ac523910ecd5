package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/rejoin-console/rejoin/app/results"
	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

// scorecardFlags are shared by the commands whose items pass or fail.
type scorecardFlags struct {
	JSON  bool   `help:"Print the results as JSON."`
	JUnit string `name:"junit" type:"path" placeholder:"FILE" help:"Also write the results as JUnit XML."`
}

// announce prints one line of the scorecard, as soon as it is known.
func (f scorecardFlags) announce(env environment, item results.Item) {
	if f.JSON {
		return
	}
	verdict := map[bool]string{true: "PASS", false: "FAIL"}[item.Passed]
	var notes []string
	for _, report := range item.Reports {
		notes = append(notes, string(report.Outcome))
		for _, finding := range report.Findings {
			notes = append(notes, string(finding.Name))
		}
	}
	line := fmt.Sprintf("%s  %-20s %s", verdict, item.Name, strings.Join(notes, ", "))
	fmt.Fprintln(env.Stdout, terminal.Text(strings.TrimSpace(line)))
}

// conclude explains each failure, and gives errFailed if there was one.
func (f scorecardFlags) conclude(env environment, suite string, all results.Results) error {
	if f.JSON {
		if err := terminal.JSON(env.Stdout, all); err != nil {
			return err
		}
	} else {
		printFailures(env.Stdout, all)
	}
	if f.JUnit != "" {
		var document bytes.Buffer
		if err := all.WriteJUnit(&document, suite, explainItem); err != nil {
			return err
		}
		if err := os.WriteFile(f.JUnit, document.Bytes(), 0o666); err != nil {
			return err
		}
	}
	if all.Failed() > 0 {
		return errFailed
	}
	return nil
}

func printFailures(w io.Writer, all results.Results) {
	for _, item := range all.Items {
		if !item.Passed {
			fmt.Fprintf(w, "\n--- %s\n%s", terminal.Text(item.Name), explainItem(item))
		}
	}
	fmt.Fprintf(w, "\n%d of %d passed.\n", len(all.Items)-all.Failed(), len(all.Items))
}

func explainItem(item results.Item) string {
	var text strings.Builder
	for _, failure := range item.Failures {
		fmt.Fprintln(&text, terminal.Text(failure))
	}
	for _, report := range item.Reports {
		fmt.Fprintln(&text)
		_ = terminal.Explanation(&text, report) // a Builder takes anything
	}
	return text.String()
}

// readScenario names a scenario after its file if it has no name of its own.
func readScenario(file string) (scenario.Scenario, error) {
	source, err := os.ReadFile(file)
	if err != nil {
		return scenario.Scenario{}, err
	}
	s, err := scenario.Parse(source)
	if err != nil {
		return s, fmt.Errorf("%s: %w", file, err)
	}
	s.Name = cmp.Or(s.Name, filepath.Base(file))
	return s, nil
}
