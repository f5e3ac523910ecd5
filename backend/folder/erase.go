package folder

import (
	"context"
	"errors"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Erasure says what was erased.
type Erasure struct {
	Reports int  `json:"reports" doc:"How many were erased."`
	Pending bool `json:"pending,omitempty" doc:"Their bytes are still on disk, until a reader such as a backup has finished."`
}

// Erase deletes all that is stored about a player, in one source or in all if
// source is empty, and overwrites it on disk.
func (f *Folder) Erase(ctx context.Context, source, player string) (erased Erasure, err error) {
	if player == "" {
		return erased, reconnect.Errorf(reconnect.ErrInvalid, "name the player to erase")
	}
	if source != "" {
		if _, err := f.Settings.Source(ctx, source); err != nil {
			return erased, err
		}
	}
	if err := errors.Join(f.Journal.Erase(ctx, source, player), f.Activity.Erase(ctx, source, player)); err != nil {
		return erased, err
	}
	if erased.Reports, err = f.Inbox.Erase(ctx, source, player); err != nil {
		return erased, err
	}
	erased.Pending, err = f.Store.Scrub(ctx)
	return erased, err
}
