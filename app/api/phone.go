package api

import (
	"context"

	"github.com/rejoin-console/rejoin/app/phone"
)

func (a *API) phoneRoutes() {
	route(a, "GET /phone", administer, "Get the invitation for phones", a.getInvitation)
	route(a, "PUT /phone", administer, "Open or close the console to phones", a.switchPhones)
}

func (a *API) getInvitation(context.Context, *struct{}) (*reply[phone.Invitation], error) {
	return replyWith(a.Phone.Invitation(), nil)
}

type phoneSwitch struct {
	Open bool `json:"open" doc:"Whether the console and its taps listen on the local network."`
}

func (a *API) switchPhones(ctx context.Context, in *struct{ Body phoneSwitch }) (_ *reply[phone.Invitation], err error) {
	if in.Body.Open {
		err = a.Phone.Open(ctx)
	} else {
		err = a.Phone.Close()
	}
	return replyWith(a.Phone.Invitation(), err)
}
