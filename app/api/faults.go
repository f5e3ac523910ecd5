package api

import (
	"context"
	"log/slog"
	"time"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

func (a *API) faultRoutes() {
	route(a, "GET /sources/{source}/faults", look, "List the faults on offer", a.listFaults)
	route(a, "POST /sources/{source}/faults", test, "Inject a fault", a.injectFault)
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
	Fault  fault.Kind       `json:"fault"`
	For    reconnect.Millis `json:"for_ms,omitempty" minimum:"0" maximum:"86400000" doc:"How long the network stays down or bad; 2 s for most faults."`
	Delay  reconnect.Millis `json:"delay_ms,omitempty" minimum:"0" maximum:"86400000" doc:"For lag."`
	Jitter reconnect.Millis `json:"jitter_ms,omitempty" minimum:"0" maximum:"86400000" doc:"For lag."`

	Percent   int             `json:"percent,omitempty" doc:"For loss: the share of packets lost; 20 by default."`
	Kbps      int             `json:"kbps,omitempty" doc:"For throttle: kilobits a second each way; 32 by default."`
	Direction fault.Direction `json:"direction,omitempty" enum:"up,down" doc:"For one_way: up blocks what the client sends, and down, the default, what it receives."`
}

type injection struct {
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
	f := fault.Fault{
		Kind: request.Fault, For: request.For.Duration(), Delay: request.Delay.Duration(), Jitter: request.Jitter.Duration(),
		Percent: request.Percent, Kbps: request.Kbps, Direction: request.Direction,
	}.WithDefaults()

	done := injection{At: time.Now().UTC(), Players: []string{request.Player}}
	switch {
	case (request.Player == "") == (request.Match == ""):
		err = reconnect.Errorf(reconnect.ErrInvalid, "give either a player or a match")
	case request.Player != "":
		err = source.Inject(request.Player, f)
	default:
		done.Players, err = source.InjectMatch(request.Match, f)
	}
	if err != nil {
		return nil, err
	}

	what := string(f.Kind)
	if f.Kind.Lasts() {
		what += " for " + reconnect.MillisOf(f.For).String()
	}
	a.recordAction(ctx, in.Source, activity.Action{Player: request.Player, Match: request.Match, What: what})
	return replyWith(done, nil)
}

// recordAction cannot fail the request: what it records has already happened.
func (a *API) recordAction(ctx context.Context, source string, action activity.Action) {
	action.At, action.Author = time.Now(), caller(ctx).Name
	if err := a.Activity.RecordAction(context.WithoutCancel(ctx), source, action); err != nil {
		slog.ErrorContext(ctx, "cannot record an action", "error", err)
	}
}

func (a *API) listActions(ctx context.Context, in *struct {
	SourcePath
	Limit int `query:"limit" minimum:"1" maximum:"10000" default:"100"`
},
) (*reply[list[activity.Action]], error) {
	if _, err := a.Settings.Source(ctx, in.Source); err != nil {
		return nil, err
	}
	return wholeList(a.Activity.Actions(ctx, in.Source, in.Limit))
}
