package cli

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

//go:embed init.yaml
var gameFileTemplate []byte

type initCommand struct {
	File string `arg:"" optional:"" default:"rejoin.yaml" help:"Where to write it (${default})."`
}

func (c initCommand) Run(env environment) error {
	file, err := os.OpenFile(c.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and was left as it is", c.File)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(gameFileTemplate)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	_, err = fmt.Fprintf(env.Stdout,
		"Wrote %s. Put your game's commands and grace period in it, then run: rejoin check\n", c.File)
	return err
}
