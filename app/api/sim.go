package api

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/gorilla/websocket"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/lab"
	"github.com/rejoin-console/rejoin/sim/session"
	"github.com/rejoin-console/rejoin/sim/wire"
)

func (a *API) simRoutes() {
	route(a, "GET /sources/sim/bugs", look, "List the bugs that can be planted", listBugs)
	route(a, "GET /sources/sim/recipes", look, "List the recipes", a.listRecipes)
	route(a, "PUT /sources/sim/matches/{match}/bugs", test, "Plant bugs in a match", a.plantBugs)
	rawRoute(a, "GET /sources/sim/play", test, "Join the simulated match over a WebSocket", a.play, speaks[wire.Message](a))
	route(a, "POST /sources/sim/free-name", test, "Free a name to play under", a.freeName)
}

type plantableBug struct {
	Name        session.Bug           `json:"name"`
	Description string                `json:"description" doc:"Completes \"the server ...\"."`
	ShownBy     fault.Kind            `json:"shown_by"`
	For         reconnect.Millis      `json:"for_ms" doc:"How long that fault should last."`
	FoundAs     reconnect.FindingName `json:"found_as"`
}

func listBugs(context.Context, *struct{}) (*reply[list[plantableBug]], error) {
	var bugs []plantableBug
	for _, mistake := range session.Mistakes() {
		bugs = append(bugs, plantableBug{
			Name: mistake.Bug, Description: mistake.Description, FoundAs: mistake.FoundAs,
			ShownBy: mistake.ShownBy.Kind, For: reconnect.MillisOf(mistake.ShownBy.WithDefaults().For),
		})
	}
	return wholeList(bugs, nil)
}

func (a *API) listRecipes(ctx context.Context, in *struct {
	Player string `query:"player" doc:"Fits the times to this player's terms, overrides included."`
},
) (*reply[list[lab.Recipe]], error) {
	source, err := a.Hub.Source(ctx, hub.Sim)
	if err != nil {
		return nil, err
	}
	player, _ := source.Player(ctx, in.Player) // an unknown player has no attributes, so no override applies
	return wholeList(lab.Recipes(source.Policy().For(player.Attributes)), nil)
}

// followRecipe plants a recipe's bugs and injects its fault. If that is refused, nothing is planted.
func (a *API) followRecipe(ctx context.Context, source *hub.Source, request faultRequest, inject func(fault.Fault) error) error {
	if source.Name != hub.Sim || request.fault() != (fault.Fault{}) {
		return reconnect.Errorf(reconnect.ErrInvalid, "a recipe is for the source %s, and sets its own fault", hub.Sim)
	}
	source.Settle(ctx)
	player := reconnect.Player{Match: request.Match}
	if request.Player != "" {
		var err error
		if player, err = source.Player(ctx, request.Player); err != nil {
			return err
		}
	}
	var names []string
	for _, recipe := range lab.Recipes(source.Policy().For(player.Attributes)) {
		if recipe.Name == request.Recipe {
			return a.Sim.PlantFor(player.Match, recipe.Bugs, func() error {
				return inject(fault.Fault{Kind: recipe.Fault, For: recipe.For.Duration()})
			})
		}
		names = append(names, recipe.Name)
	}
	return reconnect.Errorf(reconnect.ErrInvalid, "there is no recipe %.80q; choose from %q", request.Recipe, names)
}

type plantedBugs struct {
	Bugs []session.Bug `json:"bugs" doc:"Replaces the match's bugs; empty makes the server correct again."`
}

func (a *API) plantBugs(ctx context.Context, in *struct {
	Match string `path:"match"`
	Body  plantedBugs
},
) (*reply[plantedBugs], error) {
	if err := a.Sim.Plant(in.Match, in.Body.Bugs); err != nil {
		return nil, err
	}
	what := "removed the planted bugs"
	if len(in.Body.Bugs) > 0 {
		what = fmt.Sprint("planted ", in.Body.Bugs)
	}
	a.recordAction(ctx, hub.Sim, activity.Action{Match: a.Sim.MatchID(in.Match), What: what})
	return replyWith(in.Body, nil)
}

type nameToFree struct {
	Player   string `json:"player"`
	Token    string `json:"token,omitempty" doc:"Any token of the player's slot, which shows that it is the caller's."`
	TakeOver bool   `json:"take_over,omitempty" doc:"Remove whoever else has the name. Without it that is a conflict."`
}

func (a *API) freeName(ctx context.Context, in *struct{ Body nameToFree }) (*struct{}, error) {
	evicted, err := a.Sim.FreeName(in.Body.Player, in.Body.Token, in.Body.TakeOver)
	if evicted {
		a.recordAction(ctx, hub.Sim, activity.Action{Player: in.Body.Player, What: "took over the name in Play"})
	}
	return nil, err
}

func (a *API) play(w http.ResponseWriter, r *http.Request) error {
	player, err := wire.ParseCaller(r.URL.Query())
	if err != nil {
		return err
	}
	if slices.Contains(websocket.Subprotocols(r), subprotocol) {
		w.Header().Set("Sec-WebSocket-Protocol", subprotocol)
	}
	authorized, cancel := a.whileAuthorized(r.Context())
	defer cancel()
	a.Sim.Serve(authorized, w, r, player)
	return nil
}
