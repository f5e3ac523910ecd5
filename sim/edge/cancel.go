package edge

import "github.com/rejoin-console/rejoin/sim/fault"

// Progress says how far the fault with an ID has got with a player.
func (e *Edge) Progress(player, id string) fault.Progress {
	n := e.networks[player]
	switch {
	case n == nil:
		return fault.Progress{}
	case n.afterAck != nil && n.afterAck.ID == id:
		_, _, seated := e.Server.Seat(player)
		return fault.Progress{MayDrop: seated}
	default:
		return n.link.History.Progress(e.now, id)
	}
}

// Cancel ends a running fault, as fault.Target describes.
func (e *Edge) Cancel(player, id string) (ended []string) {
	n := e.networks[player]
	if n == nil {
		return nil
	}
	switch n.link.History.Running(e.now, id) {
	case "":
	case fault.Crash:
		if _, match, _ := e.Server.Seat(player); match != nil {
			match.Recover(e.now)
		}
		ended = n.link.History.Recover(e.now)
	default:
		ended = e.Heal(player)
	}
	return ended
}
