package api

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/rejoin-console/rejoin/app/transfer"
)

func (a *API) transferRoutes() {
	a.importRoutes()
	route(a, "GET /export", look, "Export reports", a.export)
}

type exportInput struct {
	SearchParam
	Format transfer.Format `query:"format" enum:"jsonl,csv" default:"jsonl"`
}

func (a *API) export(ctx context.Context, in *exportInput) (*huma.StreamResponse, error) {
	query, err := in.parse()
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(response huma.Context) {
		mediaTypes := map[transfer.Format]string{transfer.JSONLines: "application/x-ndjson", transfer.CSV: "text/csv; charset=utf-8"}
		response.SetHeader("Content-Type", mediaTypes[in.Format])
		response.SetHeader("Content-Disposition", `attachment; filename="reports.`+string(in.Format)+`"`)
		ctx, cancel := a.whileAuthorized(ctx)
		defer cancel()
		_, w := humago.Unwrap(response)
		if err := transfer.Export(ctx, a.Inbox, query, in.Format, download{w, a.StallTimeout}); err != nil {
			if ctx.Err() == nil {
				slog.ErrorContext(ctx, "an export failed", "error", err)
			}
			panic(http.ErrAbortHandler) // cuts the connection, so that half a file cannot pass for a whole one
		}
	}}, nil
}
