//go:build production || dev

package window

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// routes adds what only the window's own page may ask for. All
// else goes to the console's listener, since Wails' asset server can neither
// hold a WebSocket nor stream.
func (w *window) routes(files http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", files)
	mux.HandleFunc("GET /boot.json", func(response http.ResponseWriter, _ *http.Request) {
		response.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(response).Encode(w.Boot) // the page has gone if this fails
	})
	mux.HandleFunc("GET /dropped/{id}", w.serveDropped)
	mux.HandleFunc("POST /save", func(response http.ResponseWriter, request *http.Request) {
		if err := w.save(request.URL.Query().Get("name"), request.Body); err != nil {
			refuse(response, err)
			return
		}
		response.WriteHeader(http.StatusNoContent)
	})
	return mux
}

// refuse answers as the API does, so that the page shows the cause.
func refuse(response http.ResponseWriter, cause error) {
	response.Header().Set("Content-Type", "application/problem+json")
	response.WriteHeader(http.StatusUnprocessableEntity)
	_ = json.NewEncoder(response).Encode(map[string]string{"detail": cause.Error()}) // the page has gone if this fails
}

// save writes content where the user chooses, or nowhere if they cancel.
func (w *window) save(name string, content io.Reader) error {
	text, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	path, err := runtime.SaveFileDialog(w.handle.Load().(context.Context), runtime.SaveDialogOptions{
		DefaultFilename: filepath.Base(name), CanCreateDirectories: true,
	})
	if err != nil || path == "" {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}
