// Package window shows the console in a Wails window. Wails is linked only under
// its own build tags, so a plain build is pure Go and has no window.
package window

import "github.com/rejoin-console/rejoin/app/api"

// Options say what the window shows.
type Options struct {
	Data    string   // the data folder; a second window on it raises the first
	Boot    api.Boot // where the page finds the console
	Failure error    // why there is no console; shown in a dialog instead
}

// Origins are what the window's page sends as Origin: on Linux and macOS, on
// Windows, and on each under wails dev.
func Origins() []string {
	return []string{"wails://wails", "http://wails.localhost", "wails://wails.localhost:34115", "http://wails.localhost:34115"}
}
