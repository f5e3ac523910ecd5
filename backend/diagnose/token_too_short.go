package diagnose

import (
	"cmp"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// tokenTooShort: the slot was there, but the token that claims it had expired.
var tokenTooShort = rule{
	Rule: Rule{
		Name: reconnect.FoundTokenTooShort, Class: reconnect.ClassTuning, Promise: reconnect.PromiseAdmitted,
		Title: "Token expired while the slot was held",
	},
	needs: seenRefusal,
	check: findTokenTooShort,
}

func findTokenTooShort(d *drop) {
	const fix = "Make a token outlast the renewal interval, the heartbeat timeout and the grace period together."
	s := d.ownExpiredToken()
	if s == nil || d.has(reconnect.FoundRefusedWhileHeld) {
		return
	}
	if there := cmp.Or(d.SlotThere(s), d.SlotHeld); there != nil && !*there {
		return
	}
	over := positive(timeline.Since(d.TokenExpiry(s), s.Arrival().Time()))
	if over == nil && d.TokenAge != nil && d.Gap != nil && d.Policy.TokenLifetime > 0 {
		over = positive(new(*d.TokenAge + *d.Gap - d.Policy.TokenLifetime))
	}
	advice := fix
	expiry := d.TokenExpiry(s)
	if !expiry.IsZero() && expiry.Before(d.At) || expiry.IsZero() && over != nil && *over > *d.Gap {
		advice = "Renew the token during play: this one had run out before the drop. " + fix
	}
	evidence := d.found(s.Refused, advice, "The player came back%s, but their token had expired%s.",
		clause(" after %s", d.Away(s)), clause(" %s earlier", over))
	evidence.Over, evidence.Tokens = over, d.presented(s)
}

// ownExpiredToken is the first return that was refused as expired, or nil. One
// that came while the player had not dropped may have been another client's.
func (d *drop) ownExpiredToken() *timeline.Session {
	for _, s := range d.Returns {
		from := d.From(s)
		connected := from.First != nil && from.Loss() == nil
		if s.Refused.Why() == reconnect.TokenExpired && !connected {
			return s
		}
	}
	if s, refused := d.Refusal(reconnect.TokenExpired); refused && s.Refused == nil {
		return s // the report is only a summary
	}
	return nil
}
