package api

import (
	"context"
	"strconv"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/sim/session"
)

func (a *API) playerRoutes() {
	route(a, "GET /sources/{source}/players", look, "List players", a.listPlayers)
	route(a, "GET /sources/{source}/matches", look, "List matches", a.listMatches)
}

type playersInput struct {
	SourcePath
	Text      string           `query:"q" doc:"Words to find in the id, the match or an attribute."`
	Match     string           `query:"match"`
	Status    reconnect.Status `query:"status" enum:"connected,away,gone"`
	Duplicate bool             `query:"duplicate" doc:"Only players with two sessions now."`
	Cursor    int              `query:"cursor" minimum:"0"`
	Limit     int              `query:"limit" minimum:"1" maximum:"10000" default:"1000"`
}

func (a *API) listPlayers(ctx context.Context, in *playersInput) (*reply[list[reconnect.Player]], error) {
	source, err := a.Hub.Source(ctx, in.Source)
	if err != nil {
		return nil, err
	}
	source.Settle(ctx)
	selected := source.Select(watch.Query{
		Text: in.Text, Match: in.Match, Status: in.Status, Duplicate: in.Duplicate, Offset: in.Cursor, Limit: in.Limit,
		Devices: a.Taps.DeviceNames(source.Name),
	})
	players := list[reconnect.Player]{Total: selected.Total}
	if next := in.Cursor + len(selected.Players); next < selected.Total {
		players.Next = strconv.Itoa(next)
	}
	players.Items, err = source.Players(ctx, selected.Players...)
	return replyWith(players, err)
}

func (a *API) listMatches(ctx context.Context, in *SourcePath) (*reply[list[liveMatch]], error) {
	source, err := a.Hub.Source(ctx, in.Source)
	if err != nil {
		return nil, err
	}
	source.Settle(ctx)
	return wholeList(a.describeMatches(source.Name, source.Matches()), nil)
}

type liveMatch struct {
	watch.Match
	Bugs []session.Bug `json:"bugs,omitempty" doc:"The bugs planted in a simulated match."`
}

func (a *API) describeMatches(source string, matches []watch.Match) []liveMatch {
	described := make([]liveMatch, len(matches))
	for i, match := range matches {
		described[i] = liveMatch{Match: match}
		if source == hub.Sim {
			described[i].Bugs = a.Sim.Bugs(match.ID)
		}
	}
	return described
}
