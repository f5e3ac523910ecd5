// Package kit holds the files that a studio copies into its game.
package kit

import "embed"

//go:embed recorder.ts reporter.mjs colyseus-room.mjs RejoinRecorder.cs RejoinReporter.cs reporter/reporter.go
var files embed.FS

// File is one drop-in file.
type File struct {
	Name     string `json:"name"`
	Title    string `json:"title"`
	Language string `json:"language" enum:"typescript,javascript,csharp,go"`
	Side     string `json:"side" enum:"client,server" doc:"A client file takes a reporter key, and a server file a server key."`
	Text     string `json:"-"`
}

// Files lists the kit.
func Files() []File {
	kit := []File{
		{Name: "recorder.ts", Title: "Web recorder", Language: "typescript", Side: "client"},
		{Name: "RejoinRecorder.cs", Title: "Unity and C# recorder", Language: "csharp", Side: "client"},
		{Name: "reporter.mjs", Title: "Node reporter", Language: "javascript", Side: "server"},
		{Name: "RejoinReporter.cs", Title: "Unity and C# reporter", Language: "csharp", Side: "server"},
		{Name: "reporter.go", Title: "Go reporter", Language: "go", Side: "server"},
		{Name: "colyseus-room.mjs", Title: "Example Colyseus room", Language: "javascript", Side: "server"},
	}
	for i := range kit {
		path := kit[i].Name
		if kit[i].Language == "go" { // a package of its own, which rejoin follow uses
			path = "reporter/" + path
		}
		text, _ := files.ReadFile(path) // embedded, so it is there
		kit[i].Text = string(text)
	}
	return kit
}
