package timeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Granted is the token that a grant gave, dated by the step if by nothing else.
func Granted(grant *Entry) reconnect.Token {
	if grant == nil {
		return reconnect.Token{}
	}
	token := grant.Token
	token.IssuedAt = cmp.Or(token.IssuedAt, grant.At)
	return token
}

// LastGrant is the last step that gave a session a token, up to a time if one is given.
func (h *History) LastGrant(s *Session, until time.Time) *Entry {
	for _, grant := range slices.Backward(h.Grants) {
		if grant.Owner == s && (until.IsZero() || !grant.At.After(until)) {
			return grant
		}
	}
	return nil
}

// Describe completes a presented token from the step that granted it.
func (h *History) Describe(token reconnect.Token) reconnect.Token {
	granted := Granted(h.GrantOf(token))
	token.IssuedAt = cmp.Or(token.IssuedAt, granted.IssuedAt)
	token.ExpiresAt = cmp.Or(token.ExpiresAt, granted.ExpiresAt)
	return token
}

// GrantOf is the step that gave the player a token, if it was seen.
func (h *History) GrantOf(token reconnect.Token) *Entry {
	for _, grant := range slices.Backward(h.Grants) {
		if token.Fingerprint != "" && grant.Token.Fingerprint == token.Fingerprint {
			return grant
		}
	}
	return nil
}

// spent reports whether the player is known to have moved on from a refused token.
func (h *History) spent(s *Session) bool {
	token := s.Presented()
	issued, source := h.Describe(token).IssuedAt, h.GrantOf(token)
	for _, grant := range slices.Backward(h.Grants) {
		if s.Refused.Before(grant) {
			continue
		}
		if source != nil && grant.By != source.By {
			continue // another witness may know the same token by another fingerprint
		}
		if issued.IsZero() || grant.Token.Fingerprint == token.Fingerprint || !Granted(grant).IssuedAt.After(issued) {
			return false
		}
		if received(grant, s.Refused.Reason) {
			return true
		}
	}
	return false
}

// received reports whether a grant is known to have reached the client.
// A renewal just before a drop may not have, unless the server says that it did.
func received(grant *Entry, refusal reconnect.Reason) bool {
	if grant.Is(reconnect.Accepted) {
		return grant.Owner.Synced != nil
	}
	loss := grant.Owner.Loss()
	return loss == nil || Over(grant, loss, Echo) || (refusal == reconnect.TokenUsed && grant.Before(loss))
}

// burned reports whether a refused token's successor never reached the client:
// it came in the reply to a resume that was cut short, or went to a dead link.
func (h *History) burned(s *Session) bool {
	holder, presented := s.Previous, s.Presented()
	if s.Refused.Reason != reconnect.TokenUsed || holder == nil || h.spent(s) {
		return false
	}
	successor := h.LastGrant(holder, time.Time{})
	if presented.Fingerprint != "" && Granted(successor).Fingerprint == presented.Fingerprint {
		return false
	}
	if successor.Is(reconnect.TokenIssued) {
		return holder.Dropped.Before(successor) && h.GrantOf(presented) != nil
	}
	earlier := holder.Presented().Fingerprint
	sameToken := earlier == presented.Fingerprint || earlier == "" || presented.Fingerprint == ""
	return sameToken && (holder.Previous != nil || holder.Attempted != nil) && h.CutShort(holder, s)
}

// foreign reports whether a refused attempt was not the player's own.
func (h *History) foreign(s *Session) bool {
	holder, presented := s.Previous, s.Presented()
	if holder == nil {
		return false
	}
	if reason := s.Refused.Reason; reason == reconnect.BadSignature || reason == reconnect.TokenUsed {
		neverGranted := presented.Fingerprint != "" && h.GrantOf(presented) == nil &&
			Granted(h.LastGrant(holder, time.Time{})).Fingerprint != ""
		if holder.Loss() == nil || neverGranted {
			return true
		}
	}
	return h.spent(s)
}

// reconsider judges a refusal again, by what became of the session that it left in place.
func (h *History) reconsider(s *Session) {
	holder := s.Previous
	if holder == nil {
		return
	}
	playedOn := SurelyOver(s.Refused, holder.LastPlaying, Echo) && !holder.Loss().Before(holder.LastPlaying)
	// With no synced to miss and no loss, nothing says that the new token went astray.
	unharmed := s.Burned && !h.HasSynced && holder.Loss() == nil && holder.Next == nil
	// An expired token that came before the player had dropped was not their return.
	early := s.Refused.Reason == reconnect.TokenExpired && Precedes(s.Refused, holder.Dropped)
	if playedOn || unharmed || early {
		s.Burned, s.Foreign, s.Harmless = false, true, playedOn
	}
}

// Current reports whether a session presented the very token that the player was given last.
func (h *History) Current(s *Session) bool {
	presented := s.Presented().Fingerprint
	return presented != "" && presented == Granted(h.LastGrant(s.Previous, s.Arrival().Time())).Fingerprint
}
