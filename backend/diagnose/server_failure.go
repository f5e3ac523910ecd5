package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const smallestOutage = 3 // players

// serverFailure: the server said it failed, or most of a match dropped at once.
func serverFailure(d *drop) *reconnect.Finding {
	const fix = "Look at the server's logs, load and network at this time. No reconnect setting prevents this."
	if at, failed := d.blamed(reconnect.Reason.ServerFailure); failed {
		return found(at, fix, "The server failed or restarted, and the player's session went with it.")
	}
	if d.DroppedTogether >= smallestOutage && d.MatchSize > 0 && 2*d.DroppedTogether > d.MatchSize {
		return found(d.began(), fix, "%d of the match's %d players dropped within 2 s, which points at the server and not their networks.",
			d.DroppedTogether, d.MatchSize)
	}
	return nil
}
