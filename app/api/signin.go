package api

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/rejoin-console/rejoin/backend/settings"
)

func (a *API) signInRoutes() {
	route(a, "GET /me", look, "Describe the caller", describeCaller)
	a.mux.HandleFunc("POST "+prefix+"/sign-in", a.exchangeCode)
}

type identity struct {
	Name string        `json:"name"`
	Role settings.Role `json:"role"`
	Can  []permission  `json:"can" enum:"look,test,set_policy,administer,read_policy,send_events,file_reports"`

	ExpiresAt time.Time `json:"expires_at,omitzero" required:"false" doc:"Absent if the key never expires."`
}

func describeCaller(ctx context.Context, _ *struct{}) (*reply[identity], error) {
	key := caller(ctx)
	return replyWith(identity{Name: key.Name, Role: key.Role, Can: permissionsOf(key.Role), ExpiresAt: key.ExpiresAt}, nil)
}

// NewSignInCode makes a code that can be exchanged once for the owner's key. It goes in the link
// that opens the browser, since other users can read that command line.
func (a *API) NewSignInCode() string {
	code := rand.Text()
	a.signInCode.Store(&code)
	return code
}

func (a *API) exchangeCode(w http.ResponseWriter, r *http.Request) {
	code := a.signInCode.Load()
	if code == nil || !sameSecret(secretOf(r), *code) || !a.signInCode.CompareAndSwap(code, nil) {
		writeError(w, r, huma.Error401Unauthorized("this link was already used; open the one that Rejoin printed when it started"))
		return
	}
	_ = writeJSON(w, map[string]string{"key": a.OwnerKey}) // the client has gone if this fails
}

func sameSecret(a, b string) bool {
	return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1
}
