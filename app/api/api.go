// Package api is the console's HTTP and WebSocket interface. Each topic has one
// file, which declares its routes with route or rawRoute and holds their handlers.
package api

import (
	"net/http"
	"sync/atomic"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"golang.org/x/sync/semaphore"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/app/phone"
	"github.com/rejoin-console/rejoin/app/taps"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/sim/live"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

// Config is what the routes work on. Declaring a route must not use it, so that
// an empty Config is enough to describe the API.
type Config struct {
	*folder.Folder
	Hub   *hub.Hub
	Sim   *live.Server
	Taps  *taps.Taps
	Phone *phone.Switch

	// Perform plays a scenario on Sim, for a time.
	Perform func(scenario.Scenario, time.Duration) (live.Performance, error)

	OwnerKey      string   // the admin key of the sign-in link
	Hosts         []string // names that the console answers to, besides localhost and addresses
	WindowOrigins []string // origins of the desktop window, if there is one

	StallTimeout time.Duration // how long a client may send or read nothing
}

// API is the set of routes.
type API struct {
	Config

	mux             *http.ServeMux
	huma            huma.API
	needs           map[string]permission // by mux pattern
	labTurn         *semaphore.Weighted
	signInCode      atomic.Pointer[string]
	reports, events bodyBudget
	unstored        *semaphore.Weighted // bytes of the batches that are parsed and not yet on disk
	allowances      allowances
	checked         *checkedSource // set by ForCheck, where it stands in for every source
}

// New declares every route.
func New(config Config) *API {
	a := withoutRoutes(config)
	a.gameServerRoutes()
	a.signInRoutes()
	a.keyRoutes()
	a.playerRoutes()
	a.feedRoutes()
	a.faultRoutes()
	a.simRoutes()
	a.policyRoutes()
	a.tapRoutes()
	a.sourceRoutes()
	a.deletionRoutes()
	a.reportRoutes()
	a.filingRoutes()
	a.eventRoutes()
	a.transferRoutes()
	a.kitRoutes()
	a.issueRoutes()
	a.tuningRoutes()
	a.alertRoutes()
	a.metricsRoute()
	a.caseRoutes()
	a.labRoutes()
	a.phoneRoutes()
	a.staticRoutes()
	a.allowForever()
	return a
}

func withoutRoutes(config Config) *API {
	a := &API{Config: config, mux: http.NewServeMux(), needs: map[string]permission{}, labTurn: semaphore.NewWeighted(1)}
	a.huma = newHuma(a)
	a.reports, a.events = newBodyBudget(4<<10), newBodyBudget(256<<10)
	a.unstored = semaphore.NewWeighted(ingest.MaxBatchBytes)
	return a
}

// OpenAPI describes the routes.
func (a *API) OpenAPI() *huma.OpenAPI {
	return a.huma.OpenAPI()
}
