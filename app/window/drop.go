//go:build production || dev

package window

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	goruntime "runtime"
	"strings"
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/rejoin-console/rejoin/app/terminal"
)

// WebKitGTK gives a page no files from a drop. The web views of Windows and macOS do.
const needsNativeDrop = goruntime.GOOS == "linux"

const mostNamed = 12 // files in the question about a drop

// droppedFile is all that the page learns of a file before it reads it.
type droppedFile struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// offerDropped lets the page read the files of a drop, if the user agrees. They must be asked, since
// Wails hears of a drop by the same messages that the page can send, so the paths alone prove nothing.
func (w *window) offerDropped(handle context.Context, paths []string) {
	if !w.asking.TryLock() {
		return
	}
	defer w.asking.Unlock()
	if len(paths) == 0 || paths[0] == "" { // a link, not a file
		return
	}
	if showDialog(handle, runtime.QuestionDialog, "Import", questionAbout(paths)) != "Yes" {
		return
	}
	files := make([]droppedFile, len(paths))
	for i, path := range paths {
		files[i] = droppedFile{ID: rand.Text(), Name: filepath.Base(path)}
		w.dropped.Store(files[i].ID, path)
	}
	runtime.EventsEmit(handle, "files-dropped", files)
}

// comeBackFromFile is for a drop that the page had no chance to refuse, as while it starts.
// The web view then shows the file, and the window has no Back button.
func comeBackFromFile(handle context.Context) {
	runtime.WindowExecJS(handle, `if (location.protocol === "file:") location.replace("wails://wails/")`)
}

func questionAbout(paths []string) string {
	lines := []string{"Open for import?", ""}
	for _, path := range paths[:min(len(paths), mostNamed)] {
		lines = append(lines, terminal.Text(path))
	}
	if len(paths) > mostNamed {
		lines = append(lines, fmt.Sprintf("and %d more", len(paths)-mostNamed))
	}
	return strings.Join(lines, "\n")
}

func (w *window) serveDropped(response http.ResponseWriter, request *http.Request) {
	offered, _ := w.dropped.LoadAndDelete(request.PathValue("id"))
	path, isOffered := offered.(string)
	if !isOffered {
		http.NotFound(response, request)
		return
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		refuse(response, fmt.Errorf("%s is not a file: open it, and drop the files in it", path))
		return
	}
	file, err := os.Open(path)
	if err != nil {
		refuse(response, err)
		return
	}
	defer file.Close()
	response.Header().Set("Content-Type", "application/octet-stream")
	http.ServeContent(response, request, "", time.Time{}, file)
}
