package diagnose

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// tokenRejected: the server turned away a forged or spent token, as it should.
var tokenRejected = rule{
	Rule: Rule{
		Name: reconnect.FoundTokenRejected, Class: reconnect.ClassIntended,
		Title: "Token rejected",
	},
	needs: seenRefusal,
	cause: byReason,
	check: findTokenRejected,
}

func findTokenRejected(d *drop) {
	const fix = "Nothing, if this is rare. If real players meet it, " +
		"check that every server signs with the same key and that clients keep their newest token."
	reject := func(s *timeline.Session, reason reconnect.Reason) {
		fault := "had already been used"
		if reason == reconnect.BadSignature {
			fault = "had a bad signature"
		}
		d.found(s.Refused, fix, "The server refused a token that %s.", fault).Tokens = d.presented(s)
	}
	guarded := func(reason reconnect.Reason) bool {
		return reason == reconnect.BadSignature || reason == reconnect.TokenUsed
	}
	for _, s := range d.Sessions {
		if s.Refused == nil || s.Burned || d.has(reconnect.FoundRefusedWhileHeld) && d.Current(s) {
			continue
		}
		if reason := s.Refused.Reason; guarded(reason) || slices.Contains(d.Foreign, s) &&
			(!s.Harmless || blamesToken(reason)) {
			reject(s, reason)
			return
		}
	}
	if guarded(d.Reason) && d.Last.Refused == nil {
		reject(d.Last, d.Reason)
	}
}

func blamesToken(reason reconnect.Reason) bool {
	return reason == reconnect.BadSignature || reason == reconnect.TokenUsed || reason == reconnect.TokenExpired
}

// presented is the token that a session tried, as a finding's evidence.
func (d *drop) presented(s *timeline.Session) []reconnect.Token {
	if token := d.Describe(s.Presented()); token != (reconnect.Token{}) {
		return []reconnect.Token{token}
	}
	return nil
}
