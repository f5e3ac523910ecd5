package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// liveSessionKilled: cleaning up the old session took the new one with it.
func liveSessionKilled(d *drop) *reconnect.Finding {
	const fix = "Make a close affect only its own session: look it up by session, never by player."
	for _, s := range d.returns {
		if !s.KilledWithPrevious() {
			continue
		}
		apart := *elapsed(s.Previous.Ended, s.Ended)
		finding := found(s.Ended, fix, "The server ended %s within %s of %s, though its link was sound.",
			named("new", s), max(apart, -apart), named("old", s.Previous))
		finding.Evidence.Sessions = []string{s.Previous.ID, s.ID}
		return finding
	}
	return nil
}
