package scenario

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

//go:embed builtin
var builtinFiles embed.FS

// Builtin is a scenario that ships with Rejoin.
type Builtin struct {
	// ID is the file's name without its extension, and is unique.
	ID string
	// Group is bugs (each planted bug), drills (what a studio should always test)
	// or shapes (how reconnects have failed in shipped software).
	Group  string
	Source []byte // the YAML
	Scenario
}

// Builtins lists the built-in scenarios, by group and then ID.
func Builtins() ([]Builtin, error) {
	names, err := fs.Glob(builtinFiles, "builtin/*/*.yaml")
	if err != nil {
		return nil, err
	}
	builtins := make([]Builtin, len(names))
	for i, name := range names {
		b := &builtins[i]
		b.ID, b.Group = strings.TrimSuffix(path.Base(name), ".yaml"), path.Base(path.Dir(name))
		if b.Source, err = builtinFiles.ReadFile(name); err == nil {
			b.Scenario, err = Parse(b.Source)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return builtins, nil
}
