package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rejoin-console/rejoin/app/terminal"
)

var notInFileNames = regexp.MustCompile(`[^\pL\pN_-]+`)

// Keep writes two files for each item that failed: its reports, which the console
// imports, and its programs' last output. It removes those of an item that no
// longer fails, and gives the files of reports.
func (r Results) Keep(folder string) (reportFiles []string, err error) {
	taken := map[string]bool{}
	for i, item := range r.Items {
		name := fmt.Sprintf("%.60s", notInFileNames.ReplaceAllString(strings.ToLower(item.Name), "-"))
		if taken[name] {
			name = fmt.Sprint(name, "-", i+1)
		}
		taken[name] = true
		reports, log := filepath.Join(folder, name+".reports.json"), filepath.Join(folder, name+".output.log")
		if err := errors.Join(remove(reports), remove(log)); err != nil {
			return nil, err
		}
		if item.standing() != failed || len(item.Findings) == 0 {
			continue
		}
		if err := errors.Join(os.MkdirAll(folder, 0o777), os.WriteFile(log, item.log(), 0o666)); err != nil {
			return nil, err
		}
		if len(item.Reports) > 0 {
			encoded, err := json.MarshalIndent(item.Reports, "", "  ")
			if err := errors.Join(err, os.WriteFile(reports, encoded, 0o666)); err != nil {
				return nil, err
			}
			reportFiles = append(reportFiles, reports)
		}
	}
	return reportFiles, nil
}

func (i Item) log() (text []byte) {
	for _, output := range i.Outputs {
		text = fmt.Appendf(text, "--- %s\n", terminal.Text(output.Program))
		for _, line := range output.Lines {
			text = fmt.Appendln(text, terminal.Text(line))
		}
	}
	return text
}

func remove(file string) error {
	if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
