package console

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/folder"
)

// These are for the commands that change a folder's events. If a console runs there,
// it is asked to, because only it may change the events that it is working on.

// FindPlayer gives what Erase would take.
func FindPlayer(ctx context.Context, data *folder.Folder, dir, source, player string) ([]folder.Footprint, error) {
	type list struct{ Items []folder.Footprint }
	found, err := doOrAsk(ctx, dir, http.MethodPost, "/erasures/preview", map[string]string{"source": source, "player": player},
		func() (found list, err error) {
			found.Items, err = data.FindPlayer(ctx, folder.Wanted{Name: player, Source: source})
			return found, err
		})
	return found.Items, err
}

// Erase erases a player from a data folder.
func Erase(ctx context.Context, data *folder.Folder, dir, source, player string) (folder.Erasure, error) {
	return doOrAsk(ctx, dir, http.MethodPost, "/erasures", map[string]string{"source": source, "player": player},
		func() (folder.Erasure, error) { return data.Erase(ctx, source, player) })
}

// FinishImport returns once the events that were appended for a source are reports.
func FinishImport(ctx context.Context, data *folder.Folder, dir, source string) error {
	_, err := doOrAsk(ctx, dir, http.MethodPost, "/sources/"+source+"/flush", nil, func() (struct{}, error) {
		pipeline := hub.New(data)
		return struct{}{}, errors.Join(pipeline.Finish(ctx, source), pipeline.Close())
	})
	return err
}

// UndoImport removes what an import added, and puts back what it replaced.
func UndoImport(ctx context.Context, data *folder.Folder, dir string, id int64) (hub.UndoneImport, error) {
	return doOrAsk(ctx, dir, http.MethodDelete, fmt.Sprint("/imports/", id), nil, func() (hub.UndoneImport, error) {
		pipeline := hub.New(data)
		undone, err := pipeline.UndoImport(ctx, id)
		return undone, errors.Join(err, pipeline.Close())
	})
}

// doOrAsk does the work with the folder claimed, or else calls the route of the console that has it.
func doOrAsk[T any](ctx context.Context, dir, method, route string, body any, work func() (T, error)) (result T, err error) {
	claim, err := claimFolder(dir)
	if running, isRunning := errors.AsType[AlreadyRunningError](err); isRunning {
		return result, claim.ask(ctx, method, running.URL+"/api/v1"+route, body, &result)
	} else if err != nil {
		return result, err
	}
	result, err = work()
	return result, errors.Join(err, claim.release())
}

func (c claim) ask(ctx context.Context, method, url string, body, result any) error {
	key, err := c.ownerKey()
	if err != nil {
		return err
	}
	var sent []byte
	if body != nil {
		sent, _ = json.Marshal(body) // the callers' strings always encode
	}
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(sent))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+key)
	request.Header.Set("Content-Type", "application/json")
	direct := &http.Transport{DisableKeepAlives: true} // no proxy may see the key
	response, err := direct.RoundTrip(request)
	if err != nil {
		return fmt.Errorf("the running console cannot be reached, so do this in the console itself: %w", err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return errors.Join(err, json.Unmarshal(answer, result))
	}
	var problem struct{ Detail string }
	if err := json.Unmarshal(answer, &problem); err != nil {
		return fmt.Errorf("the running console answered %s", response.Status)
	}
	return errors.New(problem.Detail)
}
