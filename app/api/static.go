package api

import (
	"io/fs"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/rejoin-console/rejoin/frontend"
)

const healthPath = "/healthz"

// contentPolicy lets the page run only its own scripts. Styles may be inline
// because the charts position things with them.
const contentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Boot tells the page where its API is. In a browser both fields are empty: the
// API is the page's own origin, and the key comes from the sign-in link.
type Boot struct {
	API string `json:"api"`
	Key string `json:"key"`
}

// staticRoutes are all that is served without a key. None of it depends on data.
func (a *API) staticRoutes() {
	constant := func(path string, body any) {
		a.mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
			_ = writeJSON(w, body) // the client has gone if this fails
		})
	}
	constant(healthPath, map[string]string{"status": "ok"})
	constant("/boot.json", Boot{})
	constant("/openapi.json", a.OpenAPI())
	constant(prefix+"/openapi.json", a.OpenAPI())

	files := frontend.Files()
	serveFile := http.FileServerFS(files)
	a.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		info, err := fs.Stat(files, strings.TrimPrefix(r.URL.Path, "/"))
		found := r.URL.Path == "/" || err == nil && !info.IsDir()
		if !found || r.Method != http.MethodGet && r.Method != http.MethodHead {
			writeError(w, r, huma.Error404NotFound("there is no route "+r.Method+" "+r.URL.Path+"; /openapi.json lists them"))
			return
		}
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-cache")
		serveFile.ServeHTTP(w, r)
	})
}
