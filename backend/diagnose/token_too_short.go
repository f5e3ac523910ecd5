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
	s, refused := d.Refusal(reconnect.TokenExpired)
	if !refused || d.has(reconnect.FoundRefusedWhileHeld) {
		return
	}
	if from := d.From(s); from.First != nil && (from.Loss() == nil || timeline.Precedes(s.Refused, from.Dropped)) {
		return // the player had not dropped, so it may have been another client
	}
	if there := cmp.Or(d.SlotThere(s), d.SlotHeld); there != nil && !*there {
		return
	}
	over := positive(timeline.Since(d.TokenExpiry(s), s.Arrival().Time()))
	if over == nil && d.TokenAge != nil && d.Gap != nil && d.Policy.TokenLifetime > 0 {
		over = positive(new(*d.TokenAge + *d.Gap - d.Policy.TokenLifetime))
	}
	advice := fix
	if expiry := d.TokenExpiry(s); !expiry.IsZero() && expiry.Before(d.At) {
		advice = "Renew the token during play: this one had run out before the drop. " + fix
	}
	evidence := d.found(s.Refused, advice, "The player came back%s, but their token had expired%s.",
		clause(" after %s", d.Away(s)), clause(" %s earlier", over))
	evidence.Over, evidence.Tokens = over, d.presented(s)
}
