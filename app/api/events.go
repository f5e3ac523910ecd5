package api

import (
	"context"
	"net/http"
	"time"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func (a *API) eventRoutes() {
	route(a, "GET /sources/{source}/coverage", look, "See what a source has received", a.getCoverage)
}

type eventsTaken struct {
	Accepted int `json:"accepted" doc:"How many events are on disk, repeats included."`
	ingest.Rejects
}

// takeEvents reads a JSON array or JSON Lines, plain or as gzip.
func (a *API) takeEvents(w http.ResponseWriter, r *http.Request) error {
	var events []reconnect.Event
	var rejects ingest.Rejects
	var taken int64
	defer func() { a.unstored.Release(taken) }()
	err := a.events.parseBody(w, r, ingest.MaxBatchBytes, func(body []byte) (err error) {
		// Short events take thirty times their size once parsed, so large batches take turns.
		if err := a.unstored.Acquire(r.Context(), int64(len(body))); err != nil {
			return err
		}
		taken = int64(len(body))
		events, rejects, err = ingest.Events(body, time.Now())
		return err
	})
	if err != nil {
		return err
	}
	if len(events) == 0 && rejects.Rejected > 0 {
		first := rejects.Problems[0]
		return reconnect.Errorf(reconnect.ErrInvalid, "no event of %d could be read; event %d, on line %d: %s",
			rejects.Rejected, first.Index, first.Line, first.Error)
	}
	source, err := a.gameSource(r.Context(), r.PathValue("source"), true)
	if err == nil {
		err = source.Receive(r.Context(), events)
	}
	if err != nil {
		return err
	}
	return writeJSON(w, eventsTaken{len(events), rejects})
}

type coverage struct {
	Intakes  []activity.Intake          `json:"intakes" doc:"The ways in that have brought anything."`
	Promises []diagnose.PromiseCoverage `json:"promises" doc:"Every promise, and whether the data so far can judge it."`
	Findings []diagnose.Coverage        `json:"findings" doc:"Every finding, and whether the data so far makes it possible."`
}

func (a *API) getCoverage(ctx context.Context, in *SourcePath) (*reply[coverage], error) {
	source, err := a.Hub.Source(ctx, in.Source)
	if err != nil {
		return nil, err
	}
	intakes, err := source.Intakes(ctx)
	var seen diagnose.Seen
	for _, intake := range intakes {
		seen |= intake.Seen
	}
	return replyWith(coverage{intakes, seen.PromiseCoverage(), seen.Coverage()}, err)
}
