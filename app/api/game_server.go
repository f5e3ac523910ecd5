package api

import (
	"context"
	"fmt"
	"hash/crc32"
	"net/http"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// gameServerRoutes are the two that a game's server calls.
func (a *API) gameServerRoutes() {
	rawRoute(a, "POST /sources/{source}/events", sendEvents, "Send events", a.takeEvents,
		accepts[[]reconnect.Event](a), answers[eventsTaken](a))
	route(a, "GET /sources/{source}/policy", readPolicy, "Get the policy", a.getPolicy)
}

// ForCheck serves a game's server while it is checked with no console. It takes
// any key and any source's name, and stores nothing.
func ForCheck(policy reconnect.Policy, receive func([]reconnect.Event)) http.Handler {
	a := withoutRoutes(Config{})
	a.checked = &checkedSource{policy: policy, receive: receive}
	a.gameServerRoutes()
	return a.mux
}

// gameSource is what those routes need of a source.
type gameSource interface {
	Receive(context.Context, []reconnect.Event) error
	PolicyVersion() (version settings.PolicyVersion, replaced <-chan struct{})
	NoteFetch(server string, version int)
}

func (a *API) gameSource(ctx context.Context, name string, create bool) (gameSource, error) {
	switch {
	case a.checked != nil:
		return a.checked, nil
	case create:
		return a.Hub.EnsureSource(ctx, name)
	default:
		return a.Hub.Source(ctx, name)
	}
}

type checkedSource struct {
	policy  reconnect.Policy
	receive func([]reconnect.Event)
}

func (s *checkedSource) Receive(_ context.Context, events []reconnect.Event) error {
	s.receive(events)
	return nil
}

// PolicyVersion numbers the policy by its terms, so that a server which outlives
// one check notices when the next has others.
func (s *checkedSource) PolicyVersion() (settings.PolicyVersion, <-chan struct{}) {
	number := crc32.ChecksumIEEE(fmt.Append(nil, s.policy.Terms)) >> 1
	return settings.PolicyVersion{Version: int(number), Policy: s.policy}, nil
}

func (*checkedSource) NoteFetch(string, int) {}
