package diagnose

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// tokenRejected: the server turned away a forged or spent token, as it should.
func tokenRejected(d *drop) *reconnect.Finding {
	const fix = "Nothing, if this is rare. If real players meet it, check that every server signs with the same key and that clients keep their newest token."
	reject := func(s *timeline.Session, reason reconnect.Reason) *reconnect.Finding {
		fault := "had already been used"
		if reason == reconnect.BadSignature {
			fault = "had a bad signature"
		}
		finding := found(s.Refused, fix, "The server refused a token that %s.", fault)
		finding.Evidence.Tokens = d.presented(s)
		return finding
	}
	guarded := func(reason reconnect.Reason) bool {
		return reason == reconnect.BadSignature || reason == reconnect.TokenUsed
	}
	for _, s := range d.Sessions {
		if !s.Burned && (guarded(s.Refused.Why()) || slices.Contains(d.foreign, s)) {
			return reject(s, s.Refused.Reason)
		}
	}
	if guarded(d.Reason) && d.last.Refused == nil {
		return reject(d.last, d.Reason)
	}
	return nil
}

// presented is the token that a session tried, as a finding's evidence.
func (d *drop) presented(s *timeline.Session) []reconnect.Token {
	if token := d.Describe(s.Presented()); token != (reconnect.Token{}) {
		return []reconnect.Token{token}
	}
	return nil
}
