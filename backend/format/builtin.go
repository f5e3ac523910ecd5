package format

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
)

//go:embed builtin/*.yaml
var builtinFiles embed.FS

// Names lists the built-in formats. The one that fits any log comes last.
var Names = []string{"unreal", "source", "minecraft", "velocity", "nakama", "centrifugo", "colyseus", "rejoin"}

// BuiltIn gives the built-in formats, in the order of Names.
var BuiltIn = sync.OnceValue(func() (formats []*Format) {
	for _, name := range Names {
		source, _ := BuiltInFile(name)
		f, err := Parse(source)
		if err != nil {
			panic(fmt.Sprintf("the built-in format %s: %v", name, err))
		}
		formats = append(formats, f)
	}
	return formats
})

// BuiltInFile gives the YAML of a built-in format.
func BuiltInFile(name string) ([]byte, error) {
	if name = strings.ToLower(name); !slices.Contains(Names, name) {
		return nil, invalid("%.64q is not a built-in format: those are %s", name, strings.Join(Names, ", "))
	}
	return builtinFiles.ReadFile("builtin/" + name + ".yaml")
}

// Open loads a built-in format by its name, or a format file by its path. It is
// for the command line: a path from the network must never reach it.
func Open(nameOrPath string) (*Format, error) {
	source, notBuiltIn := BuiltInFile(nameOrPath)
	if notBuiltIn != nil {
		var err error
		if source, err = os.ReadFile(nameOrPath); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w; and no file has that name", notBuiltIn)
		} else if err != nil {
			return nil, err
		}
	}
	f, err := Parse(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOrPath, err)
	}
	return f, nil
}
