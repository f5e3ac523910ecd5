package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// tokenBurned: the only token that the client had was already dead.
func tokenBurned(d *drop) *reconnect.Finding {
	const fix = "Keep the last acknowledged token good until the client acknowledges a newer one."
	for _, s := range d.returns {
		if !s.Burned {
			continue
		}
		finding := found(s.Refused, fix, "The player's token was refused as used, though the token that replaced it never reached them.")
		finding.Evidence.Tokens = d.presented(s)
		return finding
	}
	return nil
}
