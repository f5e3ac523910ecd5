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

// Erase erases a player from a data folder. A console
// that runs there is told too, or it would store them again from its memory.
func Erase(ctx context.Context, data *folder.Folder, dir, source, player string) (folder.Erasure, error) {
	claim, err := claimFolder(dir)
	running, isRunning := errors.AsType[AlreadyRunningError](err)
	if err != nil && !isRunning {
		return folder.Erasure{}, err
	}
	erased, err := data.Erase(ctx, source, player)
	if !isRunning || err != nil {
		return erased, errors.Join(err, claim.release())
	}
	if err := claim.askToErase(ctx, running.URL, source, player); err != nil {
		return erased, fmt.Errorf("%d reports were erased, but the running console may store the player again: "+
			"erase them in its Settings too (%w)", erased.Reports, err)
	}
	return erased, nil
}

func (c claim) askToErase(ctx context.Context, url, source, player string) error {
	key, err := c.ownerKey()
	if err != nil {
		return err
	}
	body, _ := json.Marshal(map[string]string{"source": source, "player": player}) // strings always encode
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/api/v1/erasures", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+key)
	request.Header.Set("Content-Type", "application/json")
	direct := &http.Transport{DisableKeepAlives: true} // no proxy may see the key
	response, err := direct.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusAccepted {
		return fmt.Errorf("it answered %s", response.Status)
	}
	return nil
}
