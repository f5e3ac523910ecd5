package track

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// refuse takes the server's Refusal.
func (t *Tracker) refuse(s *session, reason reconnect.Reason) fault.Hint {
	if s.ended || s.stage >= admitted {
		return fault.Other
	}
	t.ask(s)
	p := s.player()
	if p != nil && s.stage >= asked && p.away(t.now) && t.mayReturn(p) {
		t.claim(s, presumed)
	}
	s.ended, s.proof = true, nil
	if s.claim == noClaim {
		t.counts.TurnedAway++
		return fault.Refusal
	}
	// Without the server's words, the likeliest cause is an old session that it still counts.
	blocked := s.answer != nil && s.answer.Unread && p.current != nil && !p.current.ended && !p.reported
	inferred := reason == "" || blocked
	if blocked {
		reason = reconnect.AlreadyConnected
	} else if inferred {
		reason = whyRefused(s)
	}
	if reason == reconnect.GraceExpired && p.lostSlot == "" && p.current != nil {
		// By the grace period that the tap was told, the slot should still be there.
		t.release(p.current, "", true)
	}
	t.emit(s, reconnect.Event{Step: reconnect.Refused, Reason: reason, Inferred: inferred})
	return fault.Refusal
}

// whyRefused deduces the reason for a refusal that gave none.
func whyRefused(s *session) reconnect.Reason {
	p := s.player()
	switch known := slices.Index(p.tokens, s.token.Fingerprint); {
	case p.current == nil, s.token.Fingerprint == "":
		return "unknown" // the tap was not there for what went before, or the client showed nothing of it
	case known < 0:
		return reconnect.BadSignature
	case p.lostSlot != "" && p.lostSlot != reconnect.Left:
		return p.lostSlot
	case known < len(p.tokens)-1:
		return reconnect.TokenUsed
	case !p.current.ended:
		return reconnect.AlreadyConnected
	default:
		return reconnect.GraceExpired
	}
}
