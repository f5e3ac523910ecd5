package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"

	"github.com/danielgtaylor/huma/v2"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// problem turns any error into an RFC 9457 answer. Rejoin's own failures are
// logged, and shown only to an admin, because some keys are public.
func problem(ctx context.Context, err error) huma.StatusError {
	if known, ok := errors.AsType[huma.StatusError](err); ok {
		return known
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return huma.NewError(http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over the limit of %d bytes", tooLarge.Limit))
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return huma.NewError(http.StatusRequestTimeout, "the body took too long to arrive")
	}
	for _, known := range []struct {
		kind   error
		status int
	}{
		{reconnect.ErrTooLarge, http.StatusRequestEntityTooLarge},
		{reconnect.ErrNoRoom, http.StatusInsufficientStorage},
		{reconnect.ErrBusy, http.StatusServiceUnavailable},
		{reconnect.ErrInvalid, http.StatusUnprocessableEntity},
		{reconnect.ErrNotFound, http.StatusNotFound},
		{reconnect.ErrConflict, http.StatusConflict},
	} {
		if errors.Is(err, known.kind) {
			return huma.NewError(known.status, err.Error())
		}
	}
	if ctx.Err() != nil {
		return huma.Error503ServiceUnavailable("the request was cancelled, or Rejoin is stopping")
	}
	slog.ErrorContext(ctx, "request failed", "error", err)
	if caller(ctx).Role == settings.Admin {
		return huma.Error500InternalServerError(err.Error())
	}
	return huma.Error500InternalServerError("Rejoin failed to do this; its log has the cause")
}

func writeError(w http.ResponseWriter, r *http.Request, err error) {
	answer := problem(r.Context(), err)
	if answer.GetStatus() == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if errors.Is(err, reconnect.ErrBusy) {
		w.Header().Set("Retry-After", "5")
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(answer.GetStatus())
	_ = json.NewEncoder(w).Encode(answer) // the client has gone if this fails
}

// writeJSON answers 200 from a raw route.
func writeJSON(w http.ResponseWriter, body any) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(body)
}
