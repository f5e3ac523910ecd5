package api

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/rs/cors"
)

// Handler serves the whole console.
func (a *API) Handler() http.Handler {
	routes := a.checkOrigin(a.mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !a.isOwnHost(r.Host) {
			writeError(w, r, huma.Error403Forbidden(
				"Rejoin does not answer to the host "+r.Host+"; if that is its name, start it with --host"))
			return
		}
		routes.ServeHTTP(w, r)
	})
}

// PublicHandler serves only what games call, for a listener that faces the internet.
func (a *API) PublicHandler() http.Handler {
	routes := a.checkOrigin(a.mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !a.needOf(r).forGames() && r.URL.Path != healthPath {
			writeError(w, r, huma.Error404NotFound("this listener takes only reports, events and policy requests"))
			return
		}
		routes.ServeHTTP(w, r)
	})
}

// isOwnHost stops DNS rebinding, which needs a name that a stranger controls:
// an address cannot be rebound.
func (a *API) isOwnHost(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	_, err := netip.ParseAddr(host)
	return err == nil || strings.EqualFold(host, "localhost") || a.isGivenName(host)
}

func (a *API) isGivenName(host string) bool {
	return slices.ContainsFunc(a.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
}

// checkOrigin refuses other sites' pages, WebSockets included. Reports are the
// exception: a web game files them from wherever it is hosted.
func (a *API) checkOrigin(next http.Handler) http.Handler {
	crossOrigin := cors.New(cors.Options{
		AllowOriginFunc: func(string) bool { return true }, // the switch below has decided already
		AllowedMethods:  []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
		AllowedHeaders:  []string{"*"},
		ExposedHeaders:  []string{"ETag", "Retry-After", "Content-Disposition"},
		MaxAge:          600,
	}).Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch origin := r.Header.Get("Origin"); {
		case origin == "" || a.isOwnOrigin(origin, r.Host):
			next.ServeHTTP(w, r)
		case slices.Contains(a.WindowOrigins, origin) || a.needOf(r) == fileReports:
			crossOrigin.ServeHTTP(w, r)
		default:
			writeError(w, r, huma.Error403Forbidden("pages from "+origin+" may not use this console"))
		}
	})
}

// isOwnOrigin also accepts a given name, since a reverse proxy may rewrite Host.
func (a *API) isOwnOrigin(origin, host string) bool {
	page, err := url.Parse(origin)
	return err == nil && (strings.EqualFold(page.Host, host) || a.isGivenName(page.Hostname()))
}

// needOf is the permission of the route that r is for or, in a preflight, asks about.
func (a *API) needOf(r *http.Request) permission {
	asked := &http.Request{Method: r.Method, Host: r.Host, URL: r.URL}
	if r.Method == http.MethodOptions {
		asked.Method = r.Header.Get("Access-Control-Request-Method")
	}
	_, pattern := a.mux.Handler(asked)
	return a.needs[pattern]
}
