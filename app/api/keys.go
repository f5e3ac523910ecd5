package api

import (
	"context"

	"github.com/rejoin-console/rejoin/backend/settings"
)

func (a *API) keyRoutes() {
	route(a, "GET /keys", administer, "List keys", a.listKeys)
	route(a, "POST /keys", administer, "Make a key", a.addKey)
	route(a, "DELETE /keys/{name}", administer, "Revoke a key", a.revokeKey)
}

func (a *API) listKeys(ctx context.Context, _ *struct{}) (*reply[list[settings.Key]], error) {
	return wholeList(a.Settings.Keys(ctx))
}

type keyRequest struct {
	Name   string        `json:"name"`
	Role   settings.Role `json:"role" enum:"admin,operator,tester,viewer,server,reporter"`
	Source string        `json:"source,omitempty" doc:"Required for the roles server and reporter. It is made if it is new."`
}

type newKey struct {
	Secret string `json:"key" doc:"Shown this once; Rejoin keeps only its hash."`
}

func (a *API) addKey(ctx context.Context, in *struct{ Body keyRequest }) (*reply[newKey], error) {
	secret, err := a.Settings.AddKey(ctx, settings.Key{Name: in.Body.Name, Role: in.Body.Role, Source: in.Body.Source})
	return replyWith(newKey{Secret: secret}, err)
}

func (a *API) revokeKey(ctx context.Context, in *struct {
	Name string `path:"name"`
},
) (*struct{}, error) {
	return nil, a.Settings.RevokeKey(ctx, in.Name)
}
