package api

import (
	"context"
	"maps"
	"net/http"
	"path"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/danielgtaylor/huma/v2/casing"
)

const prefix = "/api/v1"

// route serves a JSON operation, as in
//
//	route(a, "GET /keys", administer, "List the keys", a.listKeys)
//
// A path parameter named {source} is checked against the key's own source. The
// handler may return any error; problem decides the status.
func route[I, O any](a *API, pattern string, need permission, summary string,
	handler func(context.Context, *I) (*O, error), adjust ...func(*huma.Operation),
) {
	operation := a.declare(pattern, need, summary, adjust)
	huma.Register(a.huma, operation, func(ctx context.Context, input *I) (*O, error) {
		output, err := handler(ctx, input)
		if err != nil {
			return nil, problem(ctx, err)
		}
		return output, nil
	})
}

// rawRoute is route for a handler that streams, upgrades or reads its own body.
// The handler returns an error only while it has written nothing.
func rawRoute(a *API, pattern string, need permission, summary string,
	handler func(http.ResponseWriter, *http.Request) error, adjust ...func(*huma.Operation),
) {
	operation := a.declare(pattern, need, summary, adjust)
	for segment := range strings.SplitSeq(operation.Path, "/") {
		if name := strings.Trim(segment, "{}"); name != segment {
			operation.Parameters = append(operation.Parameters,
				&huma.Param{Name: name, In: "path", Required: true, Schema: &huma.Schema{Type: huma.TypeString}})
		}
	}
	if operation.Responses == nil {
		operation.Responses = map[string]*huma.Response{"200": {Description: "OK"}}
	}
	a.huma.OpenAPI().AddOperation(&operation)
	router{a}.HandleFunc(operation.Method+" "+operation.Path, func(w http.ResponseWriter, r *http.Request) {
		if err := handler(w, r); err != nil {
			writeError(w, r, err)
		}
	})
}

// accepts documents the JSON that a raw route reads.
func accepts[T any](a *API) func(*huma.Operation) {
	return func(operation *huma.Operation) {
		operation.RequestBody = &huma.RequestBody{Required: true, Content: jsonContent[T](a)}
	}
}

// answers documents the JSON that a raw route sends.
func answers[T any](a *API) func(*huma.Operation) {
	return func(operation *huma.Operation) {
		operation.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: jsonContent[T](a)}}
	}
}

// speaks documents the JSON that goes each way on a route's WebSocket.
func speaks[T any](a *API) func(*huma.Operation) {
	return func(operation *huma.Operation) {
		operation.Responses = map[string]*huma.Response{
			"101": {Description: "A WebSocket, with one of these in each text frame", Content: jsonContent[T](a)},
		}
	}
}

func jsonContent[T any](a *API) map[string]*huma.MediaType {
	schema := a.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
	return map[string]*huma.MediaType{"application/json": {Schema: schema}}
}

func (a *API) declare(pattern string, need permission, summary string, adjust []func(*huma.Operation)) huma.Operation {
	method, subpath, _ := strings.Cut(pattern, " ")
	operation := huma.Operation{
		OperationID: casing.Kebab(summary),
		Method:      method,
		Path:        prefix + subpath,
		Summary:     summary,
		Security:    []map[string][]string{{"key": {string(need)}}},
	}
	for _, change := range adjust {
		change(&operation)
	}
	a.needs[method+" "+operation.Path] = need
	return operation
}

// router puts the guard before each declared route. One that was not declared
// needs a permission that no role has.
type router struct{ api *API }

func (r router) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	r.api.mux.HandleFunc(pattern, r.api.guard(r.api.needs[pattern], handler))
}

func (r router) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.api.mux.ServeHTTP(w, request)
}

// A list is never null in this API. Huma has only a global for saying so.
func init() { huma.DefaultArrayNullable = false }

func newHuma(a *API) huma.API {
	config := huma.DefaultConfig("Rejoin", "1")
	config.OpenAPIPath, config.DocsPath, config.SchemasPath = "", "", ""
	config.CreateHooks = nil // they would add a $schema link to every body
	config.Formats = maps.Clone(config.Formats)
	config.Formats["application/x-www-form-urlencoded"] = huma.DefaultJSONFormat // what curl -d calls any body
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}}
	return humago.New(router{a}, config)
}

// schemaName qualifies a type with its package, as in InboxIssue, unless the
// type belongs to the shared vocabulary or to the API itself.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	switch owner := casing.Camel(path.Base(t.PkgPath())); owner {
	case "", "Api", "Reconnect", "V2", name:
		return name
	case "Settings", "Activity", "Index", "Folder": // the names of schemas are public, and packages are not
		return "Inbox" + name
	case "Explain":
		return "Diagnose" + name
	default:
		return owner + name
	}
}

// reply is the output of a route that sets no headers.
type reply[T any] struct{ Body T }

// replyWith passes on the result of a call as a route's output.
func replyWith[T any](body T, err error) (*reply[T], error) {
	return &reply[T]{Body: body}, err
}

// list is the shape of every list.
type list[T any] struct {
	Items []T    `json:"items"`
	Total int    `json:"total"`
	Next  string `json:"next" doc:"The cursor of the next page; empty on the last."`
}

// wholeList passes on the result of a call as a list of one page.
func wholeList[T any](items []T, err error) (*reply[list[T]], error) {
	return replyWith(list[T]{Items: append([]T{}, items...), Total: len(items)}, err)
}

// SourcePath is embedded in the input of each route under /sources/{source}.
// It is exported because huma skips unexported fields.
type SourcePath struct {
	Source string `path:"source"`
}
