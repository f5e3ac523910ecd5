package cli

import (
	"fmt"

	"github.com/rejoin-console/rejoin/backend/format"
)

type formatsCommand struct {
	Name string `arg:"" optional:"" help:"The format to print, as a start for your own."`
}

func (c formatsCommand) Run(env environment) error {
	if c.Name != "" {
		source, err := format.BuiltInFile(c.Name)
		if err == nil {
			_, err = env.Stdout.Write(source)
		}
		return err
	}
	for _, f := range format.BuiltIn() {
		fmt.Fprintf(env.Stdout, "%-12s%s\n", f.Name, f.About)
	}
	return nil
}
