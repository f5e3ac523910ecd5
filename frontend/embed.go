// Package frontend embeds the built console, so that Go alone can build Rejoin.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var built embed.FS

// Files is the console's page and its assets.
func Files() fs.FS {
	files, _ := fs.Sub(built, "dist") // fails only for a malformed name
	return files
}
