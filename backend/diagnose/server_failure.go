package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// serverFailure: the server said it failed, or most of a match dropped at once.
var serverFailure = rule{
	Rule: Rule{
		Name: reconnect.FoundServerFailure, Class: reconnect.ClassOutage,
		Title: "Server failure",
	},
	needs: seenReason,
	cause: byFailure,
	check: findServerFailure,
}

func findServerFailure(d *drop) {
	const fix = "Look at the server's logs, load and network at this time. No reconnect setting prevents this."
	const smallestOutage = 3 // players
	at, failed := d.Blamed(reconnect.Reason.ServerFailure)
	together := d.DroppedTogether >= smallestOutage && d.MatchSize > 0 && 2*d.DroppedTogether > d.MatchSize
	if !failed && !together {
		return
	}
	if _, hostLeft := d.Blamed(func(reason reconnect.Reason) bool { return reason.Meaning() == reconnect.HostLeft }); hostLeft {
		return
	}
	if failed {
		d.found(at, fix, "The server failed or restarted, and the player's session went with it.")
		return
	}
	d.found(d.Began(), fix, "%d of the match's %d players dropped within 2 s, "+
		"which points at the server and not their networks.",
		d.DroppedTogether, d.MatchSize)
}

func byFailure(_ reconnect.Finding, summary reconnect.Summary) string {
	if summary.Reason.ServerFailure() {
		return string(summary.Reason)
	}
	return ""
}
