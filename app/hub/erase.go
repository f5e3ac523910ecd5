package hub

import (
	"context"
	"errors"
	"slices"

	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// FindPlayer gives a player's footprints as of now, in one source or in all if none is named.
func (h *Hub) FindPlayer(ctx context.Context, only, name string) ([]folder.Footprint, error) {
	wanted := folder.Wanted{Name: name, Source: only, Unstored: map[string]journal.Batch{}}
	for _, source := range h.Sources() {
		if only == "" || only == source.Name {
			source.Settle(ctx)
			// The folder looks for a tap's names only where it knows that there has been a tap.
			if _, err := source.Intakes(ctx); err != nil {
				return nil, err
			}
			wanted.Unstored[source.Name] = source.observed.waiting()
		}
	}
	return h.data.FindPlayer(ctx, wanted)
}

// Erase erases a player's footprints, and takes them out of the live view.
func (h *Hub) Erase(ctx context.Context, footprints []folder.Footprint) (folder.Erasure, error) {
	for _, source := range h.Sources() {
		i := slices.IndexFunc(footprints, func(found folder.Footprint) bool { return found.Source == source.Name })
		if i < 0 {
			continue
		}
		source.cutting.Lock()
		defer source.cutting.Unlock()
		if err := source.forget(ctx, footprints[i].Identity); err != nil {
			return folder.Erasure{}, err
		}
	}
	return h.data.EraseFound(ctx, footprints)
}

// forget takes a player out of the source's memory. It needs the cutting lock.
func (s *Source) forget(ctx context.Context, who reconnect.Identity) error {
	s.observed.forget(who)
	for _, name := range who.Names {
		s.roster.Remove(name)
	}
	for _, name := range who.Shared {
		listed, err := s.Player(ctx, name)
		if err != nil && !errors.Is(err, reconnect.ErrNotFound) {
			return err
		}
		if who.Owns(reconnect.SightingOf(name, listed.Attributes.Text)) {
			s.roster.Remove(name)
		}
	}
	return nil
}
