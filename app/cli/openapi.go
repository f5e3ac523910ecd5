package cli

import (
	"github.com/rejoin-console/rejoin/app/api"
	"github.com/rejoin-console/rejoin/app/terminal"
)

type openAPICommand struct{}

func (openAPICommand) Run(env environment) error {
	return terminal.JSON(env.Stdout, api.New(api.Config{}).OpenAPI())
}
