package hub

import (
	"context"
	"errors"
	"time"

	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// Select answers a query on the live view with the players' IDs.
func (s *Source) Select(query watch.Query) watch.Selection {
	return s.roster.Select(query, time.Now())
}

// Player gives the live view of a player who is listed, or reconnect.ErrNotFound.
func (s *Source) Player(ctx context.Context, id string) (reconnect.Player, error) {
	if s.roster.Has(id) {
		if player, found, err := s.data.Journal.View(ctx, s.watched(), id, time.Now()); found || err != nil {
			return player, err
		}
	}
	return reconnect.Player{}, reconnect.Errorf(reconnect.ErrNotFound, "%s has no player %.80q", s.Name, id)
}

// Players gives the live views of those of some players who are still listed.
func (s *Source) Players(ctx context.Context, ids ...string) ([]reconnect.Player, error) {
	players := []reconnect.Player{}
	for _, id := range ids {
		if player, err := s.Player(ctx, id); err == nil {
			players = append(players, player)
		} else if !errors.Is(err, reconnect.ErrNotFound) {
			return nil, err
		}
	}
	return players, nil
}

// Matches lists the matches that have players.
func (s *Source) Matches() []watch.Match { return s.roster.Matches(time.Now()) }

// Match gives one match, if it has players.
func (s *Source) Match(id string) (watch.Match, bool) { return s.roster.Match(id, time.Now()) }

// Captures lists a player's recent captures, newest first.
func (s *Source) Captures(ctx context.Context, player string) ([]journal.CaptureLink, error) {
	return s.data.Journal.Captures(ctx, s.Name, player)
}
