// Package kit holds the files that a studio copies into its game.
package kit

import (
	"embed"
	"strings"
)

//go:embed recorder.ts reporter.mjs colyseus-room.mjs RejoinRecorder.cs RejoinReporter.cs
var files embed.FS

// File is one drop-in file.
type File struct {
	Name     string `json:"name"`
	Title    string `json:"title"`
	Language string `json:"language" enum:"typescript,javascript,csharp"`
	Side     string `json:"side" enum:"client,server" doc:"A client file takes a reporter key, and a server file a server key."`
	Usage    string `json:"usage" doc:"A few lines that use it, from the top of the file."`
	Text     string `json:"-"`
}

// Files lists the kit.
func Files() []File {
	kit := []File{
		{Name: "recorder.ts", Title: "Web recorder", Language: "typescript", Side: "client"},
		{Name: "RejoinRecorder.cs", Title: "Unity and C# recorder", Language: "csharp", Side: "client"},
		{Name: "reporter.mjs", Title: "Node reporter", Language: "javascript", Side: "server"},
		{Name: "RejoinReporter.cs", Title: "Unity and C# reporter", Language: "csharp", Side: "server"},
		{Name: "colyseus-room.mjs", Title: "Example Colyseus room", Language: "javascript", Side: "server"},
	}
	for i := range kit {
		text, _ := files.ReadFile(kit[i].Name) // embedded, so it is there
		kit[i].Text, kit[i].Usage = string(text), usage(string(text))
	}
	return kit
}

// usage gives the indented lines of a file's opening comment.
func usage(text string) string {
	var example strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "//") {
			break
		}
		if code, indented := strings.CutPrefix(line, "//   "); indented {
			example.WriteString(code)
		}
	}
	return example.String()
}
