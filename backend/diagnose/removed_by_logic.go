package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// removedByLogic: the game's own rules threw the player out.
var removedByLogic = rule{
	Rule: Rule{
		Name: reconnect.FoundRemovedByLogic, Class: reconnect.ClassReview,
		Title: "Removed by the server",
	},
	needs: seenReason,
	check: findRemovedByLogic,
}

func findRemovedByLogic(d *drop) {
	const fix = "Check that the kick was meant. Idle and anti-cheat rules often mistake a dropped player for a bad one."
	if at, kicked := d.Blamed(func(reason reconnect.Reason) bool { return reason.Meaning() == reconnect.Kicked }); kicked {
		d.found(at, fix, "The server's own logic kicked the player.")
	}
}
