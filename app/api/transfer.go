package api

import (
	"context"
	"log/slog"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/rejoin-console/rejoin/app/transfer"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func (a *API) transferRoutes() {
	rawRoute(a, "POST /sources/{source}/import", test, "Import a file", a.importFile, answers[transfer.Result](a),
		func(operation *huma.Operation) {
			operation.Description = "The body is a JSON, JSON Lines or CSV file. It is stored as it arrives, so the upload's progress is the import's."
			operation.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/octet-stream": {}}}
			operation.Parameters = []*huma.Param{queryParam("date_order", "dmy", "mdy"), queryParam("decimal", "point", "comma")}
		})
	route(a, "GET /export", look, "Export reports", a.export)
}

func queryParam(name string, choices ...any) *huma.Param {
	return &huma.Param{Name: name, In: "query", Schema: &huma.Schema{Type: huma.TypeString, Enum: choices}}
}

func (a *API) importFile(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	locale := ingest.Locale{DateOrder: ingest.DateOrder(query.Get("date_order")), Decimal: ingest.Decimal(query.Get("decimal"))}
	if !slices.Contains([]ingest.DateOrder{"", ingest.DayFirst, ingest.MonthFirst}, locale.DateOrder) ||
		!slices.Contains([]ingest.Decimal{"", ingest.DecimalPoint, ingest.DecimalComma}, locale.Decimal) {
		return reconnect.Errorf(reconnect.ErrInvalid, "date_order must be dmy or mdy, and decimal must be point or comma")
	}
	ctx, cancel := a.whileAuthorized(r.Context())
	defer cancel()
	file := &upload{api: a, response: w, body: r.Body}
	result, err := transfer.Import(ctx, a.Inbox, file, transfer.ImportOptions{Source: r.PathValue("source"), Locale: locale})
	if err != nil {
		return problem(ctx, err)
	}
	return writeJSON(w, result)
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
