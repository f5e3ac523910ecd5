package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

// scenarioFile is a scenario, and where it was read.
type scenarioFile struct {
	scenario.Scenario
	path string
}

// readScenarios reads files, the YAML files at any depth in folders, and whatever
// matches a pattern that no shell expanded. It reads each file once.
func readScenarios(paths []string) (all []scenarioFile, err error) {
	for _, path := range paths {
		files, err := scenarioPaths(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			same := func(read scenarioFile) bool { return filepath.Clean(read.path) == filepath.Clean(file) }
			if slices.ContainsFunc(all, same) {
				continue
			}
			s, err := readScenario(file)
			if err != nil {
				return nil, err
			}
			all = append(all, scenarioFile{s, file})
		}
	}
	return all, nil
}

func scenarioPaths(path string) (files []string, err error) {
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.IsDir():
		return []string{path}, nil
	case err == nil:
		files, err = doublestar.Glob(os.DirFS(path), "**", doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
		for i := range files {
			files[i] = filepath.Join(path, files[i])
		}
	case strings.ContainsAny(path, "*?[{"):
		files, err = doublestar.FilepathGlob(path, doublestar.WithFilesOnly())
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: no such file or folder", path)
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		name := strings.ToLower(filepath.Base(file))
		return slices.Contains(gameFileNames, name) || filepath.Ext(name) != ".yaml" && filepath.Ext(name) != ".yml"
	})
	slices.Sort(files)
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no .yaml or .yml file", path)
	}
	return files, err
}

// readScenario names a scenario after its file if it has no name of its own.
func readScenario(file string) (scenario.Scenario, error) {
	source, err := os.ReadFile(file)
	if err != nil {
		return scenario.Scenario{}, err
	}
	s, err := scenario.Parse(ingest.UTF8(source))
	if err != nil {
		return s, fmt.Errorf("%s: %w", file, err)
	}
	s.Name = cmp.Or(s.Name, filepath.Base(file))
	return s, nil
}
