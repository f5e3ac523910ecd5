package api

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func (a *API) deletionRoutes() {
	route(a, "POST /erasures", administer, "Erase a player", a.erasePlayer)
	route(a, "POST /erasures/preview", administer, "Show what erasing a player would take", a.previewErasure)
	route(a, "GET /erasures", administer, "Say whether an erasure is pending", a.getErasures)
	route(a, "DELETE /sources/{source}", administer, "Delete a source", a.deleteSource)
	route(a, "GET /deletions/preview", administer, "Count the reports that a search would delete", a.previewDeletion)
	route(a, "DELETE /reports", administer, "Delete the reports that match a search", a.deleteReports)
}

// erasure names the player in a body, where no proxy logs it.
type erasure struct {
	Player string `json:"player" doc:"The game's ID for them, a tap's name for them, or their device's name."`
	Source string `json:"source,omitempty" doc:"Every source if absent."`
}

// deletionOutput is the answer to a deletion: 200 if the bytes have been overwritten, and 202 if that is pending.
type deletionOutput struct {
	Status int
	Body   folder.Erasure
}

func replyToDeletion(erased folder.Erasure, err error) (*deletionOutput, error) {
	if erased.Pending {
		return &deletionOutput{http.StatusAccepted, erased}, err
	}
	return &deletionOutput{http.StatusOK, erased}, err
}

func (a *API) erasePlayer(ctx context.Context, in *struct{ Body erasure }) (*deletionOutput, error) {
	footprints, err := a.Hub.FindPlayer(ctx, in.Body.Source, in.Body.Player)
	if err != nil {
		return nil, err
	}
	// Whatever watches the player forgets them first, or it could report them again.
	for _, found := range footprints {
		a.Taps.Forget(found)
		if found.Source == hub.Sim {
			a.Sim.Forget(found.Identity.Names)
		}
	}
	return replyToDeletion(a.Hub.Erase(context.WithoutCancel(ctx), footprints))
}

func (a *API) previewErasure(ctx context.Context, in *struct{ Body erasure }) (*reply[list[folder.Footprint]], error) {
	return wholeList(a.Hub.FindPlayer(ctx, in.Body.Source, in.Body.Player))
}

type erasures struct {
	Pending bool `json:"pending" doc:"Some erased or deleted bytes are still on disk."`
}

func (a *API) getErasures(ctx context.Context, _ *struct{}) (*reply[erasures], error) {
	pending, err := a.Store.FinishScrub(ctx)
	return replyWith(erasures{pending}, err)
}

func (a *API) deleteSource(ctx context.Context, in *SourcePath) (*deletionOutput, error) {
	if in.Source == hub.Sim {
		return nil, reconnect.Errorf(reconnect.ErrInvalid,
			"the simulated server's source cannot be deleted: delete the reports that match source:%s instead", hub.Sim)
	}
	ctx = context.WithoutCancel(ctx) // it goes on even if the caller stops waiting
	if err := a.Taps.Remove(ctx, in.Source); err != nil && !errors.Is(err, reconnect.ErrNotFound) {
		return nil, err
	}
	return replyToDeletion(a.Hub.DeleteSource(ctx, in.Source))
}

// deletion is what a search would delete.
type deletion struct {
	Count   int   `json:"count"`
	Through int64 `json:"through" doc:"Marks the last of them to arrive."`
}

func (a *API) keysToDelete(ctx context.Context, in SearchParam) ([]int64, error) {
	q, err := in.parse()
	if err != nil {
		return nil, err
	}
	if len(q.Clauses) == 0 {
		return nil, reconnect.Errorf(reconnect.ErrInvalid, "give a search in q: an empty one would delete every report")
	}
	return a.Inbox.Keys(ctx, q)
}

func (a *API) previewDeletion(ctx context.Context, in *SearchParam) (*reply[deletion], error) {
	keys, err := a.keysToDelete(ctx, *in)
	return replyWith(deletion{Count: len(keys), Through: slices.Max(append(keys, 0))}, err)
}

type deleteReportsInput struct {
	SearchParam
	Count   int   `query:"count" required:"true" minimum:"0" doc:"How many match. If it is not that many, none is deleted."`
	Through int64 `query:"through" minimum:"0" doc:"From the preview. Reports that arrived after it are neither counted nor deleted."`
}

func (a *API) deleteReports(ctx context.Context, in *deleteReportsInput) (*deletionOutput, error) {
	keys, err := a.keysToDelete(ctx, in.SearchParam)
	if err != nil {
		return nil, err
	}
	if in.Through > 0 {
		keys = slices.DeleteFunc(keys, func(key int64) bool { return key > in.Through })
	}
	if len(keys) != in.Count {
		return nil, reconnect.Errorf(reconnect.ErrConflict,
			"the search matches %d reports, not %d, so none was deleted: check it, then send the new count", len(keys), in.Count)
	}
	return replyToDeletion(a.DeleteReports(context.WithoutCancel(ctx), keys))
}
