package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// tokenBurned: the only token that the client had was already dead.
var tokenBurned = rule{
	Rule: Rule{
		Name: reconnect.FoundTokenBurned, Class: reconnect.ClassBug, Promise: reconnect.PromiseAdmitted,
		Title: "Token burned before its successor arrived",
	},
	needs: seenAttempt | seenSync | seenRefusal,
	check: findTokenBurned,
}

func findTokenBurned(d *drop) {
	const fix = "Keep the last acknowledged token good until the client acknowledges a newer one."
	for _, s := range d.Returns {
		// Where tokens or synced are not reported, a later resume shows that this may have been another client.
		if s.Burned && (d.HasSynced && s.Presented().Fingerprint != "" || !d.Last.ProvenResume()) {
			d.found(s.Refused, fix, "The player's token was refused as used, though the token that replaced it never reached them.").
				Tokens = d.presented(s)
			return
		}
	}
}
