package api

import (
	"cmp"
	"net/http"
	"regexp"
	"time"

	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// A Sentry SDK discards what is refused, so a sender past its rate is kept waiting first.
const sentryPatience = 5 * time.Second

var sentryAuthKey = regexp.MustCompile(`sentry_key\s*=\s*(\w+)`)

// sentryRoute goes without the guard, because the key may be inside the body.
// The key alone decides the source: the project may be any number.
func (a *API) sentryRoute() {
	const pattern = "POST /api/{project}/envelope/{$}"
	a.needs[pattern] = fileReports
	a.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if err := a.takeEnvelope(w, r); err != nil {
			writeError(w, r, err)
		}
	})
}

func (a *API) takeEnvelope(w http.ResponseWriter, r *http.Request) error {
	var secret, eventID string
	var report *reconnect.Report
	unreadable := a.parseReport(w, r, ingest.MaxBatchBytes, func(body []byte) error {
		envelope, err := ingest.OpenEnvelope(body)
		if secret, eventID = envelope.Key, envelope.EventID; err != nil || !envelope.HasReport() {
			return err
		}
		read, err := envelope.Report()
		report = &read
		return err
	})
	if match := sentryAuthKey.FindStringSubmatch(r.Header.Get("X-Sentry-Auth")); match != nil {
		secret = match[1]
	}
	secret = cmp.Or(r.URL.Query().Get("sentry_key"), secret, secretOf(r))
	if secret == "" && unreadable != nil {
		return unreadable // the key may have been inside
	}
	key, err := a.authorize(r.Context(), secret, fileReports, "")
	if err = cmp.Or(err, unreadable); err != nil {
		return err
	}
	if report != nil {
		if err := a.throttle(w, r, key, sentryPatience); err != nil {
			return err
		}
		id, err := a.file(r.Context(), key, inbox.BySentry, *report)
		if err != nil {
			return err
		}
		eventID = cmp.Or(eventID, id)
	}
	return writeJSON(w, receipt{ID: eventID})
}
