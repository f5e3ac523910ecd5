package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func (a *API) filingRoutes() {
	rawRoute(a, "POST /reports", fileReports, "File a report", a.fileReport, accepts[reconnect.Report](a), answers[receipt](a))
	a.sentryRoutes()
}

type receipt struct {
	ID string `json:"id"`
}

func (a *API) fileReport(w http.ResponseWriter, r *http.Request) error {
	key := caller(r.Context())
	if err := a.throttle(w, r, key, 0); err != nil {
		return err
	}
	var report reconnect.Report
	err := a.parseReport(w, r, ingest.MaxReportBytes, func(body []byte) (err error) {
		report, err = ingest.Report(body)
		return err
	})
	if err != nil {
		return err
	}
	id, err := a.file(r.Context(), key, activity.ByReport, report)
	if err != nil {
		return err
	}
	return writeJSON(w, receipt{ID: id})
}

// parseReport is parseBody for a sender who may be anyone.
func (a *API) parseReport(w http.ResponseWriter, r *http.Request, limit int64, parse func([]byte) error) error {
	return a.reports.parseBody(w, r, limit, parse, a.allowances.of(a.senderOf(r)).room)
}

// file stores a report in its key's source or, if the key has none, in the one that it names.
func (a *API) file(ctx context.Context, key settings.Key, way activity.Way, report reconnect.Report) (string, error) {
	report.Source = cmp.Or(report.Source, key.Source)
	switch {
	case report.Source == "":
		return "", reconnect.Errorf(reconnect.ErrInvalid, `this key is not tied to a source, so the report must name its "source"`)
	case key.Source != "" && report.Source != key.Source:
		return "", huma.Error403Forbidden("this key is for the source " + key.Source + " only")
	}
	id, err := a.Inbox.Add(ctx, report)
	if err != nil {
		return "", err
	}
	if source, err := a.Hub.Source(ctx, report.Source); err == nil {
		source.NoteReport(way, &report)
	}
	return id, nil
}
