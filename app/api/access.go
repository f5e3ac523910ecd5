package api

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gorilla/websocket"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// permission is what a route asks of a key.
type permission string

const (
	look        permission = "look"
	test        permission = "test" // inject faults, run scenarios, triage, import
	setPolicy   permission = "set_policy"
	administer  permission = "administer"
	readPolicy  permission = "read_policy"
	sendEvents  permission = "send_events"
	fileReports permission = "file_reports"
)

func permissionsOf(role settings.Role) []permission {
	switch role {
	case settings.Viewer:
		return []permission{look, readPolicy}
	case settings.Tester:
		return append(permissionsOf(settings.Viewer), test, fileReports)
	case settings.Operator:
		return append(permissionsOf(settings.Tester), setPolicy)
	case settings.Admin:
		return append(permissionsOf(settings.Operator), administer, sendEvents)
	case settings.Server:
		return []permission{readPolicy, sendEvents}
	case settings.Reporter:
		return []permission{fileReports}
	default:
		return nil
	}
}

// forGames reports whether routes that need p are called by game clients and
// servers rather than by people at the console.
func (p permission) forGames() bool {
	return p == fileReports || p == sendEvents || p == readPolicy
}

// credentials is what the guard leaves in a request's context.
type credentials struct {
	key    settings.Key
	secret string
}

func credentialsOf(ctx context.Context) credentials {
	found, _ := ctx.Value(credentials{}).(credentials)
	return found
}

// caller is the key that made the request. Its Source is set when it may touch
// only that source.
func caller(ctx context.Context) settings.Key {
	return credentialsOf(ctx).key
}

// guard lets through the requests whose key has the permission.
func (a *API) guard(need permission, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		secret := secretOf(r)
		key, err := a.authorize(r.Context(), secret, need, r.PathValue("source"))
		if err != nil {
			writeError(w, r, err)
			return
		}
		next(w, r.WithContext(context.WithValue(r.Context(), credentials{}, credentials{key, secret})))
	}
}

// authorize finds the key behind a secret and checks it against a permission
// and, if one is named, a source.
func (a *API) authorize(ctx context.Context, secret string, need permission, source string) (settings.Key, error) {
	if secret == "" && a.checked == nil {
		return settings.Key{}, huma.Error401Unauthorized(`this route needs a key: send "Authorization: Bearer KEY"`)
	}
	key, err := a.identify(ctx, secret)
	switch {
	case errors.Is(err, reconnect.ErrNotFound):
		return key, huma.Error401Unauthorized("this key is unknown, expired or revoked")
	case err != nil:
		return key, err
	case !slices.Contains(permissionsOf(key.Role), need):
		return key, huma.Error403Forbidden("a key with the role " + string(key.Role) + " may not do this")
	case key.Source != "" && source != "" && key.Source != source:
		return key, huma.Error403Forbidden("this key is for the source " + key.Source + " only")
	}
	return key, nil
}

func (a *API) identify(ctx context.Context, secret string) (settings.Key, error) {
	if a.checked != nil {
		return settings.Key{Role: settings.Server}, nil
	}
	if sameSecret(secret, a.OwnerKey) {
		return settings.Key{Name: settings.OwnerName, Role: settings.Admin}, nil
	}
	return a.Settings.KeyOf(ctx, secret)
}

// secretOf reads the bearer key. A browser cannot set that header on a
// WebSocket, so there the key travels as the subprotocol "key.SECRET".
func secretOf(r *http.Request) string {
	if scheme, secret, ok := strings.Cut(r.Header.Get("Authorization"), " "); ok && strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(secret)
	}
	for _, protocol := range websocket.Subprotocols(r) {
		if secret, ok := strings.CutPrefix(protocol, "key."); ok {
			return secret
		}
	}
	return ""
}

// whileAuthorized gives a context for a long-lived request that ends soon after
// its key does. It polls because another process may be the one that revokes.
func (a *API) whileAuthorized(request context.Context) (context.Context, context.CancelFunc) {
	const recheck = 400 * time.Millisecond
	ctx, cancel := context.WithCancel(request)
	secret := credentialsOf(request).secret
	go func() {
		for ticks := time.Tick(recheck); ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case <-ticks:
				if _, err := a.identify(ctx, secret); errors.Is(err, reconnect.ErrNotFound) {
					cancel()
				}
			}
		}
	}()
	return ctx, cancel
}
