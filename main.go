// Rejoin lets a game studio watch, tune and reproduce player reconnects.
package main

import (
	"os"

	"github.com/rejoin-console/rejoin/app/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
