package folder

import (
	"context"
	"errors"

	"github.com/rejoin-console/rejoin/backend/settings"
)

// Erasure says what was erased.
type Erasure struct {
	Reports int  `json:"reports" doc:"How many were erased."`
	Pending bool `json:"pending,omitempty" doc:"Their bytes are still on disk, until a reader such as a backup has finished."`
}

// Erase is FindPlayer and then EraseFound, in one source or in all if source is empty.
func (f *Folder) Erase(ctx context.Context, source, player string) (Erasure, error) {
	found, err := f.FindPlayer(ctx, Wanted{Name: player, Source: source})
	if err != nil {
		return Erasure{}, err
	}
	return f.EraseFound(ctx, found)
}

// EraseFound deletes a player's footprints, with what has been added to them since, and overwrites them on disk.
func (f *Folder) EraseFound(ctx context.Context, footprints []Footprint) (erased Erasure, err error) {
	// Half an erasure could lose the evidence that leads from one name to the others.
	ctx = context.WithoutCancel(ctx)
	for _, found := range footprints {
		reports, err := f.erase(ctx, found)
		if erased.Reports += reports; err != nil {
			return erased, err
		}
	}
	erased.Pending, err = f.Store.Scrub(ctx)
	return erased, err
}

func (f *Folder) erase(ctx context.Context, found Footprint) (reports int, err error) {
	source, who := found.Source, found.Identity
	if err := errors.Join(f.Activity.Erase(ctx, source, who.Names), f.Journal.Erase(ctx, source, who)); err != nil {
		return 0, err
	}
	if reports, err = f.Inbox.Erase(ctx, source, who); err != nil {
		return reports, err
	}
	for _, device := range found.devices {
		err = errors.Join(err, f.Settings.NameDevice(ctx, source, settings.Device{Address: device.Address}))
	}
	return reports, errors.Join(err, f.eraseMentions(ctx, found))
}
