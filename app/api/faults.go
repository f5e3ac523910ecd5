package api

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

func (a *API) faultRoutes() {
	route(a, "GET /sources/{source}/faults", look, "List the faults on offer", a.listFaults)
	route(a, "POST /sources/{source}/faults", test, "Inject a fault", a.injectFault)
	route(a, "GET /sources/{source}/faults/{id}", look, "Get an injected fault and its result", a.getFault)
	route(a, "POST /sources/{source}/faults/{id}/cancel", test, "Cancel a running fault", a.cancelFault)
	route(a, "GET /sources/{source}/actions", look, "List who did what to the game", a.listActions)
}

type offeredFault struct {
	Name        fault.Kind `json:"name"`
	Description string     `json:"description"`
	Lasts       bool       `json:"lasts" doc:"It takes for_ms."`
	Network     bool       `json:"network" doc:"It is a named network, made of other faults."`
}

func (a *API) listFaults(ctx context.Context, in *SourcePath) (*reply[list[offeredFault]], error) {
	source, err := a.Hub.Source(ctx, in.Source)
	if err != nil {
		return nil, err
	}
	var offered []offeredFault
	if target := source.Target(); target != nil {
		for _, kind := range target.Faults() {
			offered = append(offered, offeredFault{
				Name: kind, Description: kind.Description(), Lasts: kind.Lasts(), Network: kind.IsNetwork(),
			})
		}
	}
	return wholeList(offered, nil)
}

// The maximums keep a duration from overflowing; fault.Validate has the real limits.
type faultRequest struct {
	Player string           `json:"player,omitempty" doc:"Give this or match."`
	Match  string           `json:"match,omitempty" doc:"Every connected player of the match."`
	Fault  fault.Kind       `json:"fault,omitempty" doc:"Give this or recipe."`
	Recipe string           `json:"recipe,omitempty" doc:"The name of one of the simulation's recipes: its bugs, and then its fault."`
	For    reconnect.Millis `json:"for_ms,omitempty" minimum:"0" maximum:"86400000" doc:"How long the network stays down or bad; 2 s for most faults."`
	Delay  reconnect.Millis `json:"delay_ms,omitempty" minimum:"0" maximum:"86400000" doc:"For lag."`
	Jitter reconnect.Millis `json:"jitter_ms,omitempty" minimum:"0" maximum:"86400000" doc:"For lag."`

	Percent   int             `json:"percent,omitempty" doc:"For loss: the share of packets lost; 20 by default."`
	Kbps      int             `json:"kbps,omitempty" doc:"For throttle: kilobits a second each way; 32 by default."`
	Direction fault.Direction `json:"direction,omitempty" enum:"up,down" doc:"For one_way: up blocks what the client sends, and down, the default, what it receives."`
}

func (r faultRequest) fault() fault.Fault {
	return fault.Fault{
		Kind: r.Fault, For: r.For.Duration(), Delay: r.Delay.Duration(), Jitter: r.Jitter.Duration(),
		Percent: r.Percent, Kbps: r.Kbps, Direction: r.Direction,
	}
}

type injection struct {
	ID      string    `json:"id" doc:"It is in Activity, and among the fault_ids in the timeline of each report that it causes."`
	At      time.Time `json:"at" doc:"The server's clock just before the fault."`
	Players []string  `json:"players"`
}

func (a *API) injectFault(ctx context.Context, in *struct {
	SourcePath
	Body faultRequest
},
) (*reply[injection], error) {
	source, err := a.Hub.Source(ctx, in.Source)
	if err != nil {
		return nil, err
	}
	request := in.Body
	if source.Name == hub.Sim {
		request.Match = a.Sim.MatchID(request.Match)
	}
	done := injection{ID: strings.ToLower(rand.Text()[:12]), At: time.Now().UTC()}
	action := activity.Action{Player: request.Player, Match: request.Match, FaultID: done.ID, Recipe: request.Recipe}
	inject := func(f fault.Fault) (err error) {
		f = f.WithDefaults()
		f.ID, action.Fault, action.What = done.ID, string(f.Kind), string(f.Kind)
		if action.Lasts = f.Kind.Lasts(); action.Lasts {
			action.What += " for " + reconnect.MillisOf(f.For).String()
		}
		if request.Player != "" {
			done.Players, err = source.Inject(ctx, request.Player, f)
		} else {
			done.Players, err = source.InjectMatch(request.Match, f)
		}
		return err
	}

	switch {
	case (request.Player == "") == (request.Match == ""):
		err = reconnect.Errorf(reconnect.ErrInvalid, "give either a player or a match")
	case request.Recipe == "":
		err = inject(request.fault())
	default:
		err = a.followRecipe(ctx, source, request, inject)
	}
	if err != nil {
		return nil, err
	}
	a.recordAction(ctx, in.Source, action, done.Players...)
	return replyWith(done, nil)
}

type faultPath struct {
	SourcePath
	ID string `path:"id"`
}

func (a *API) getFault(ctx context.Context, in *faultPath) (*reply[actionWithResult], error) {
	source, action, err := a.findFault(ctx, in)
	if err != nil {
		return nil, err
	}
	source.Settle(ctx)
	return replyWith(withResult(ctx, source, action, ""))
}

func (a *API) cancelFault(ctx context.Context, in *faultPath) (*struct{}, error) {
	source, action, err := a.findFault(ctx, in)
	if err != nil {
		return nil, err
	}
	return nil, source.CancelFault(ctx, action.FaultID, caller(ctx).Name)
}

func (a *API) findFault(ctx context.Context, in *faultPath) (*hub.Source, activity.Action, error) {
	source, err := a.Hub.Source(ctx, in.Source)
	if err != nil {
		return nil, activity.Action{}, err
	}
	found, err := a.Activity.Actions(ctx, in.Source, activity.ActionQuery{FaultID: in.ID, Limit: 1})
	if len(found.Items) == 0 {
		missing := reconnect.Errorf(reconnect.ErrNotFound, "%s has no fault %.80q", in.Source, in.ID)
		return nil, activity.Action{}, cmp.Or(err, missing)
	}
	return source, found.Items[0], err
}
