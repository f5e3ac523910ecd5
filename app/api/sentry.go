package api

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"regexp"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// A Sentry SDK discards what is refused, so a sender past its rate is kept waiting first.
const sentryMaxWait = 5 * time.Second

var sentryAuthKey = regexp.MustCompile(`sentry_key\s*=\s*(\w+)`)

// sentryRoutes go without the guard, because the key may be inside the body.
// The key alone decides the source: the project may be any number.
func (a *API) sentryRoutes() {
	for name, take := range map[string]func(http.ResponseWriter, *http.Request) error{
		"envelope": a.takeEnvelope(ingest.OpenEnvelope),
		"store":    a.takeEnvelope(ingest.BareEvent),
		"minidump": a.takeDump,
	} {
		for _, pattern := range []string{"POST /api/{project}/" + name, "POST /api/{project}/" + name + "/{$}"} {
			a.needs[pattern] = fileReports
			a.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
				if err := take(w, r); err != nil {
					writeError(w, r, err)
				}
			})
		}
	}
}

// sentrySecret finds the key, which may also have come in the envelope.
func sentrySecret(r *http.Request, inEnvelope string) string {
	var inHeader string
	if match := sentryAuthKey.FindStringSubmatch(r.Header.Get("X-Sentry-Auth")); match != nil {
		inHeader = match[1]
	}
	return cmp.Or(r.URL.Query().Get("sentry_key"), inHeader, inEnvelope, secretOf(r))
}

func (a *API) takeEnvelope(open func([]byte) (ingest.Envelope, error)) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		var secret, eventID string
		var report *reconnect.Report
		unreadable := a.parseReport(w, r, ingest.MaxBatchBytes, func(body []byte) error {
			envelope, err := open(body)
			if secret, eventID = envelope.Key, envelope.EventID; err != nil || !envelope.HasReport() {
				return err
			}
			read, err := envelope.Report()
			report = &read
			return err
		})
		if secret = sentrySecret(r, secret); secret == "" && unreadable != nil {
			return unreadable // the key may have been inside
		}
		key, err := a.authorize(r.Context(), secret, fileReports, "")
		if err = cmp.Or(err, unreadable); err != nil {
			return err
		}
		if report != nil {
			if err := a.throttle(w, r, key, sentryMaxWait); err != nil {
				return err
			}
			id, err := a.file(r.Context(), key, activity.BySentry, *report)
			if err != nil {
				return err
			}
			eventID = cmp.Or(eventID, id)
		}
		return writeJSON(w, receipt{ID: eventID})
	}
}

// takeDump files the event that a crash handler uploads with a minidump. The dump itself is discarded.
func (a *API) takeDump(w http.ResponseWriter, r *http.Request) error {
	key, err := a.authorize(r.Context(), sentrySecret(r, ""), fileReports, "")
	if err != nil {
		return err
	}
	if err := a.throttle(w, r, key, sentryMaxWait); err != nil {
		return err
	}
	// The event is held in memory while the dump arrives, so it counts against the sender's room.
	held := &reservation{rooms: []*semaphore.Weighted{a.allowances.of(a.senderOf(r)).room, a.reports.room}}
	defer held.release()
	if err := held.take(ingest.MaxReportBytes); err != nil {
		return err
	}
	body, err := decompressed(r, http.MaxBytesReader(w, r.Body, ingest.MaxDumpBytes))
	if err != nil {
		return err
	}
	_, form, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	envelope, err := ingest.OpenDump(http.MaxBytesReader(w, io.NopCloser(body), ingest.MaxDumpBytes), form["boundary"])
	if err != nil {
		return err
	}
	report, err := envelope.Report()
	if err != nil {
		return err
	}
	id, err := a.file(r.Context(), key, activity.BySentry, report)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/plain")
	_, err = io.WriteString(w, id) // Crashpad keeps the answer as the report's id
	return err
}
