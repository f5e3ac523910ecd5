package api

import (
	"context"
	"strings"

	"github.com/rejoin-console/rejoin/app/taps"
	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

func (a *API) tapRoutes() {
	route(a, "GET /protocols", look, "List the protocols that a tap reads", listProtocols)
	route(a, "GET /taps", look, "List the taps", a.listTaps)
	route(a, "PUT /sources/{source}/tap", administer, "Set up a tap", a.setTap)
	route(a, "DELETE /sources/{source}/tap", administer, "Remove a tap", a.removeTap)
	route(a, "PUT /sources/{source}/devices/{address}", test, "Name a device", a.nameDevice)
	route(a, "GET /sources/{source}/checklists", look, "List the checklists", a.listChecklists)
	route(a, "POST /sources/{source}/checklists", test, "Run the checklist on a player", a.runChecklist)
	route(a, "POST /sources/{source}/checklists/continue", test, "Go on with a newcomer", a.continueChecklist)
	route(a, "DELETE /sources/{source}/checklists", test, "Stop a checklist", a.stopChecklist)
}

type offeredProtocol struct {
	Name    protocol.Name `json:"name"`
	Title   string        `json:"title"`
	Summary string        `json:"summary"`
	Example string        `json:"example" doc:"An upstream of the kind that it needs."`
	Plain   bool          `json:"plain" doc:"It reads any traffic on its transport, and so knows no names."`
}

func listProtocols(context.Context, *struct{}) (*reply[list[offeredProtocol]], error) {
	var offered []offeredProtocol
	for _, p := range protocol.All() {
		offered = append(offered, offeredProtocol{p.Name, p.Title, p.Summary, p.Transport.Example(), p == p.Transport.Plain()})
	}
	return wholeList(offered, nil)
}

func (a *API) listTaps(context.Context, *struct{}) (*reply[list[taps.Status]], error) {
	return wholeList(a.Taps.List(), nil)
}

type tapRequest struct {
	settings.TapSettings
	ReplaceGrace bool `json:"replace_grace,omitempty" doc:"Lets grace_ms replace a grace period that the source's policy states."`
}

func (a *API) setTap(ctx context.Context, in *struct {
	SourcePath
	Body tapRequest
},
) (*reply[taps.Status], error) {
	change := taps.Change{Author: caller(ctx).Name, ReplaceGrace: in.Body.ReplaceGrace}
	return replyWith(a.Taps.Set(ctx, settings.Tap{Source: in.Source, TapSettings: in.Body.TapSettings}, change))
}

func (a *API) removeTap(ctx context.Context, in *SourcePath) (*struct{}, error) {
	return nil, a.Taps.Remove(ctx, in.Source)
}

type deviceName struct {
	Name string `json:"name" maxLength:"60" doc:"Empty to forget the device."`
}

func (a *API) nameDevice(ctx context.Context, in *struct {
	SourcePath
	Address string `path:"address" doc:"The address attribute of its players."`
	Body    deviceName
},
) (*struct{}, error) {
	return nil, a.Taps.NameDevice(ctx, in.Source, settings.Device{Address: in.Address, Name: strings.TrimSpace(in.Body.Name)})
}

func (a *API) listChecklists(_ context.Context, in *SourcePath) (*reply[list[taps.Checklist]], error) {
	return wholeList(a.Taps.Checklists(in.Source))
}

type checklistRequest struct {
	Player string   `json:"player"`
	Only   []string `json:"only,omitempty" doc:"Names of checks; all of them by default."`
	Report string   `json:"report,omitempty" doc:"The ID of a report whose drop to stage, in place of the built-in checks."`
}

func (a *API) runChecklist(ctx context.Context, in *struct {
	SourcePath
	Body checklistRequest
},
) (*reply[taps.Checklist], error) {
	var started taps.Checklist
	var err error
	what := "the checklist"
	if in.Body.Report == "" {
		started, err = a.Taps.RunChecklist(in.Source, in.Body.Player, in.Body.Only)
	} else {
		what = "a report's drop"
		started, err = a.Taps.Reproduce(ctx, in.Source, in.Body.Player, in.Body.Report)
	}
	if err == nil {
		a.recordAction(ctx, in.Source, activity.Action{Player: in.Body.Player, What: what})
	}
	return replyWith(started, err)
}

type checklistNewcomer struct {
	Player string `json:"player" doc:"Whose checklist it is."`
	As     string `json:"as" doc:"The one of its newcomers who is the same device."`
}

func (a *API) continueChecklist(ctx context.Context, in *struct {
	SourcePath
	Body checklistNewcomer
},
) (*struct{}, error) {
	err := a.Taps.ContinueChecklist(in.Source, in.Body.Player, in.Body.As)
	if err == nil {
		a.recordAction(ctx, in.Source, activity.Action{Player: in.Body.As, What: "the checklist"})
	}
	return nil, err
}

func (a *API) stopChecklist(_ context.Context, in *struct {
	SourcePath
	Player string `query:"player" required:"true"`
},
) (*struct{}, error) {
	return nil, a.Taps.StopChecklist(in.Source, in.Player)
}
