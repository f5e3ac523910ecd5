package edge

import "github.com/rejoin-console/rejoin/backend/reconnect"

// Vacate ends all that goes by a player's name: their slot, for the reason given,
// any device that plays as them, and their network's faults. Whoever joins
// under the name next starts afresh.
func (e *Edge) Vacate(player string, reason reconnect.Reason) {
	if seat, _, seated := e.Server.Seat(player); seated {
		seat.Release(e.now, reason)
	}
	for _, d := range e.devices {
		if d.Player() == player {
			d.act(d.Bot.Leave())
		}
	}
	e.network(player).afterAck = nil
	e.Heal(player)
}
