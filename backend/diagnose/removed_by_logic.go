package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// removedByLogic: the game's own rules threw the player out.
func removedByLogic(d *drop) *reconnect.Finding {
	const fix = "Check that the kick was meant. Idle and anti-cheat rules often mistake a dropped player for a bad one."
	at, kicked := d.blamed(func(reason reconnect.Reason) bool { return reason == reconnect.Kicked })
	if !kicked {
		return nil
	}
	return found(at, fix, "The server's own logic kicked the player.")
}
