package api

import (
	"context"

	"github.com/rejoin-console/rejoin/app/kit"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func (a *API) kitRoutes() {
	route(a, "GET /kit", look, "List the drop-in files", listKit)
	route(a, "GET /kit/{name}", look, "Get a drop-in file", getKitFile)
}

func listKit(context.Context, *struct{}) (*reply[list[kit.File]], error) {
	return wholeList(kit.Files(), nil)
}

type kitFileInput struct {
	Name string `path:"name"`
}

type kitFileOutput struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func getKitFile(_ context.Context, in *kitFileInput) (*kitFileOutput, error) {
	for _, file := range kit.Files() {
		if file.Name == in.Name {
			return &kitFileOutput{Type: "text/plain; charset=utf-8", Disposition: `attachment; filename="` + file.Name + `"`, Body: []byte(file.Text)}, nil
		}
	}
	return nil, reconnect.Errorf(reconnect.ErrNotFound, "the kit has no file %.80q", in.Name)
}
