package live

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// FreeName clears a name for a person who is about to join under it, or who has
// left. It reaches the server even while that name's network is down.
//
// A slot that the token was made for is the caller's own, and is given up. Anyone
// else's is an ErrConflict, or with takeOver they are evicted.
func (s *Server) FreeName(player, token string, takeOver bool) (evicted bool, err error) {
	if !wire.IsName(player) {
		return false, reconnect.Errorf(reconnect.ErrInvalid, "a name is one line of text, of 1 to %d bytes", wire.LongestName)
	}
	s.lock()
	defer s.unlock()
	seat, _, seated := s.edge.Server.Seat(player)
	switch {
	case s.isBot(player): // it would join again at the person's first drop, and evict them
		return false, reconnect.Errorf(reconnect.ErrInvalid, "%q is one of the bots; choose another name", player)
	case !seated || seat.Issued(token):
		s.edge.Vacate(player, reconnect.Left)
		return false, nil
	case takeOver:
		s.edge.Vacate(player, reconnect.Kicked) // as Replaced, the next join would read as their failed resume
		return true, nil
	case seat.Playing():
		return false, reconnect.Errorf(reconnect.ErrConflict, "someone is playing as %q now", player)
	default:
		return false, reconnect.Errorf(reconnect.ErrConflict, "someone who plays as %q is away, and their place is held", player)
	}
}

// Forget removes the people who are being erased from their matches, so that no later step of theirs, such as
// the end of a grace period, records them again. Bots play on.
func (s *Server) Forget(players []string) {
	s.lock()
	defer s.unlock()
	for _, player := range players {
		if _, _, seated := s.edge.Server.Seat(player); seated && !s.isBot(player) {
			s.edge.Vacate(player, reconnect.Kicked)
		}
	}
}

func (s *Server) isBot(player string) bool {
	return s.residents[player] != nil || s.clients[player] != nil
}
