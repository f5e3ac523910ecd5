package diagnose

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// tokenTooShort: the slot was there, but the token that claims it had expired.
func tokenTooShort(d *drop) *reconnect.Finding {
	const fix = "Make a token outlast the renewal interval, the heartbeat timeout and the grace period together, and renew it during play."
	s, refused := d.refusal(reconnect.TokenExpired)
	if !refused || (d.SlotHeld != nil && !*d.SlotHeld) {
		return nil
	}
	over := positive(since(d.expiry(s), s.Arrival().Time()))
	if over == nil && d.TokenAge != nil && d.Gap != nil && d.Policy.TokenLifetime > 0 {
		over = positive(new(*d.TokenAge + *d.Gap - d.Policy.TokenLifetime))
	}
	finding := found(s.Refused, fix, "The player came back%s, but their token had expired%s.",
		clause(" after %s", d.Gap), clause(" %s earlier", over))
	finding.Evidence.Over = over
	finding.Evidence.Tokens = d.presented(s)
	return finding
}

// expiry is when the token that a return relied on ran out, or zero.
func (d *drop) expiry(s *timeline.Session) time.Time {
	token := d.token(s)
	if token.ExpiresAt.IsZero() && !token.IssuedAt.IsZero() && d.Policy.TokenLifetime > 0 {
		return token.IssuedAt.Add(d.Policy.TokenLifetime.Duration())
	}
	return token.ExpiresAt
}
