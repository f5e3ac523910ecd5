package api

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/app/transfer"
	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/logs"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func (a *API) importRoutes() {
	rawRoute(a, "POST /sources/{source}/import", test, "Import a file", a.importFiles, answers[transfer.Result](a),
		takesFiles("It is stored as it arrives, so the upload's progress is the import's."))
	rawRoute(a, "POST /imports/preview", test, "Show how a file would be read", a.previewFile, answers[logs.Preview](a),
		takesFiles("The start of the file is enough. Nothing is stored."))
	route(a, "GET /imports", look, "List past imports", a.listImports)
	route(a, "DELETE /imports/{id}", test, "Undo an import", a.undoImport)
	route(a, "POST /sources/{source}/flush", test, "Store the drops that still wait for an outcome", a.flushSource)
}

func takesFiles(more string) func(*huma.Operation) {
	return func(operation *huma.Operation) {
		operation.Description = "The body is a log, or events or reports as JSON or CSV, plain or gzipped. " +
			`As a multipart form it may hold a format file in the part "format", ` +
			`and then the files of one log, oldest first, each in a part "file". ` + more
		operation.RequestBody = &huma.RequestBody{
			Required: true, Content: map[string]*huma.MediaType{"application/octet-stream": {}, "multipart/form-data": {}},
		}
		var formats []any
		for _, name := range format.Names {
			formats = append(formats, name)
		}
		operation.Parameters = []*huma.Param{
			queryParam("name"), queryParam("format", formats...), queryParam("date"), queryParam("zone"),
			queryParam("date_order", "dmy", "mdy"), queryParam("decimal", "point", "comma"), queryParam("as_new", "true", "false"),
		}
	}
}

func queryParam(name string, choices ...any) *huma.Param {
	return &huma.Param{Name: name, In: "query", Schema: &huma.Schema{Type: huma.TypeString, Enum: choices}}
}

func readOptions(r *http.Request) (options logs.Options, err error) {
	query := r.URL.Query()
	options.Locale = ingest.Locale{
		DateOrder: ingest.DateOrder(query.Get("date_order")), Decimal: ingest.Decimal(query.Get("decimal")),
	}
	if !slices.Contains([]ingest.DateOrder{"", ingest.DayFirst, ingest.MonthFirst}, options.Locale.DateOrder) ||
		!slices.Contains([]ingest.Decimal{"", ingest.DecimalPoint, ingest.DecimalComma}, options.Locale.Decimal) {
		return options, reconnect.Errorf(reconnect.ErrInvalid, "date_order must be dmy or mdy, and decimal must be point or comma")
	}
	if name := query.Get("format"); name != "" {
		source, err := format.BuiltInFile(name)
		if err == nil {
			options.Format, err = format.Parse(source)
		}
		if err != nil {
			return options, err
		}
	}
	err = options.SetClock(query.Get("date"), query.Get("zone"))
	return options, err
}

// eachFile opens the files of a request in turn, as they arrive.
func (a *API) eachFile(w http.ResponseWriter, r *http.Request, use func(*logs.File) error) error {
	options, err := readOptions(r)
	if err != nil {
		return err
	}
	open := func(name string, content io.Reader) error {
		file, err := logs.Open(cropName(cmp.Or(name, "upload")), content, options)
		if err != nil {
			return err
		}
		return use(file)
	}
	r.Body = io.NopCloser(&upload{api: a, response: w, body: r.Body})
	form, err := r.MultipartReader()
	if err != nil {
		return open(r.URL.Query().Get("name"), r.Body)
	}
	for files := 0; ; {
		part, err := form.NextPart()
		switch {
		case errors.Is(err, io.EOF) && files > 0:
			return nil
		case err != nil:
			return reconnect.Errorf(reconnect.ErrInvalid, "the form has no file that can be read: %w", err)
		case part.FormName() == "format":
			var source []byte
			if source, err = io.ReadAll(io.LimitReader(part, format.MaxFileSize+1)); err == nil {
				options.Format, err = format.Parse(source)
			}
		default:
			files++
			err = open(part.FileName(), part)
		}
		if err != nil {
			return err
		}
	}
}

// cropName keeps the end of a name, where its date is.
func cropName(name string) string {
	const longest = 200
	runes := []rune(name)
	return string(runes[max(0, len(runes)-longest):])
}

func (a *API) importFiles(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := a.whileAuthorized(r.Context())
	defer cancel()
	importer := transfer.Importer{
		Data: a.Folder, Source: r.PathValue("source"), Author: caller(ctx).Name, AsNew: r.URL.Query().Get("as_new") == "true",
		Finish: a.Hub.Finish,
	}
	var result transfer.Result
	var log *transfer.LogImport
	err := a.eachFile(w, r, func(file *logs.File) (err error) {
		switch {
		case file.IsEmpty() && (log != nil || result.Holds != ""):
			return nil
		case file.HoldsReports() && log != nil, result.Read+result.Rejected > 0:
			return reconnect.Errorf(reconnect.ErrInvalid, "send each file of reports in a request of its own")
		case file.HoldsReports() || file.IsEmpty():
			result, err = importer.Reports(ctx, file)
			return err
		case log == nil:
			log = importer.Log()
		}
		return log.Read(ctx, file)
	})
	if log != nil {
		result, err = log.Close(ctx, err)
	}
	a.renewDeadline(w)
	if err != nil {
		return problem(ctx, err)
	}
	return writeJSON(w, result)
}

// renewDeadline gives an answer its full time to leave, after work that may have taken longer.
func (a *API) renewDeadline(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(a.StallTimeout)) // if it fails, so will the write
}

var errPreviewed = errors.New("only the first file is previewed")

func (a *API) previewFile(w http.ResponseWriter, r *http.Request) error {
	var preview logs.Preview
	err := a.eachFile(w, r, func(file *logs.File) (err error) {
		preview, err = file.Preview(r.Context())
		return cmp.Or(err, errPreviewed)
	})
	// A browser reads no answer until it has sent everything.
	_, _ = io.Copy(io.Discard, io.LimitReader(r.Body, 2*logs.HeadBytes))
	if !errors.Is(err, errPreviewed) {
		return problem(r.Context(), err)
	}
	return writeJSON(w, preview)
}

func (a *API) listImports(ctx context.Context, _ *struct{}) (*reply[list[inbox.PastImport]], error) {
	return wholeList(a.Inbox.Imports(ctx))
}

type importPath struct {
	ID int64 `path:"id"`
}

func (a *API) undoImport(ctx context.Context, in *importPath) (*reply[hub.UndoneImport], error) {
	return replyWith(a.Hub.UndoImport(context.WithoutCancel(ctx), in.ID)) // a large one may outlast the caller's patience
}

func (a *API) flushSource(ctx context.Context, in *SourcePath) (*reply[struct{}], error) {
	return replyWith(struct{}{}, a.Hub.Finish(ctx, in.Source))
}
