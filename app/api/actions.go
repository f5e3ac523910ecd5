package api

import (
	"context"
	"log/slog"
	"strconv"
	"time"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/activity"
)

// recordAction cannot fail the request: what it records has already happened.
func (a *API) recordAction(ctx context.Context, source string, action activity.Action, reached ...string) {
	action.At, action.Author = time.Now(), caller(ctx).Name
	if err := a.Activity.RecordAction(context.WithoutCancel(ctx), source, action, reached...); err != nil {
		slog.ErrorContext(ctx, "cannot record an action", "error", err)
	}
}

type actionWithResult struct {
	activity.Action
	Result *hub.FaultResult `json:"result,omitempty" doc:"Set if it has a fault_id."`
}

// withResult adds what has come of an action's fault, for one player or with "" for all.
func withResult(ctx context.Context, source *hub.Source, action activity.Action, player string) (actionWithResult, error) {
	if action.FaultID == "" {
		return actionWithResult{Action: action}, nil
	}
	result, err := source.FaultResult(ctx, action.FaultID, player)
	return actionWithResult{Action: action, Result: &result}, err
}

func (a *API) listActions(ctx context.Context, in *struct {
	SourcePath
	Player string `query:"player" doc:"Only what was done to this player, with their own results."`
	Match  string `query:"match" doc:"Only what was done to this match as a whole."`
	Cursor int64  `query:"cursor" minimum:"0"`
	Limit  int    `query:"limit" minimum:"1" maximum:"10000" default:"100"`
},
) (*reply[list[actionWithResult]], error) {
	source, err := a.Hub.Source(ctx, in.Source)
	if err != nil {
		return nil, err
	}
	source.Settle(ctx)
	page, err := a.Activity.Actions(ctx, in.Source,
		activity.ActionQuery{Player: in.Player, Match: in.Match, Before: in.Cursor, Limit: in.Limit})
	if err != nil {
		return nil, err
	}
	actions := list[actionWithResult]{Items: make([]actionWithResult, len(page.Items)), Total: page.Total}
	if page.Next != 0 {
		actions.Next = strconv.FormatInt(page.Next, 10)
	}
	for i, action := range page.Items {
		if actions.Items[i], err = withResult(ctx, source, action, in.Player); err != nil {
			return nil, err
		}
	}
	return replyWith(actions, nil)
}
