package console

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/rejoin-console/rejoin/backend/folder"
)

// Erase erases a player from a data folder. If a console runs there, it is asked
// to, because only it may change the events that it is working on.
func Erase(ctx context.Context, data *folder.Folder, dir, source, player string) (folder.Erasure, error) {
	claim, err := claimFolder(dir)
	if running, isRunning := errors.AsType[AlreadyRunningError](err); isRunning {
		return claim.askToErase(ctx, running.URL, source, player)
	} else if err != nil {
		return folder.Erasure{}, err
	}
	erased, err := data.Erase(ctx, source, player)
	return erased, errors.Join(err, claim.release())
}

func (c claim) askToErase(ctx context.Context, url, source, player string) (folder.Erasure, error) {
	var answer struct {
		folder.Erasure
		Detail string `json:"detail"`
	}
	key, err := c.ownerKey()
	if err != nil {
		return answer.Erasure, err
	}
	body, _ := json.Marshal(map[string]string{"source": source, "player": player}) // strings always encode
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/api/v1/erasures", bytes.NewReader(body))
	if err != nil {
		return answer.Erasure, err
	}
	request.Header.Set("Authorization", "Bearer "+key)
	request.Header.Set("Content-Type", "application/json")
	direct := &http.Transport{DisableKeepAlives: true} // no proxy may see the key
	response, err := direct.RoundTrip(request)
	if err != nil {
		return answer.Erasure, fmt.Errorf("the running console cannot be reached, so erase the player in its Settings: %w", err)
	}
	defer response.Body.Close()
	if err = json.NewDecoder(response.Body).Decode(&answer); err == nil && response.StatusCode >= http.StatusBadRequest {
		err = errors.New(answer.Detail)
	}
	return answer.Erasure, err
}
