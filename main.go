// Rejoin lets a game studio watch, tune and reproduce player reconnects.
package main

import (
	"os"

	"github.com/rejoin-console/rejoin/app"
)

func main() {
	os.Exit(app.Main(os.Args[1:]))
}
