package session

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// Seat is a tester's handle on a player's slot, for the faults that need a hand
// inside the server. It is good until the server next runs.
type Seat struct{ slot *slot }

// Seat finds a player's slot.
func (t *Table) Seat(player string) (Seat, bool) {
	l := t.slotOf(player)
	return Seat{l}, l != nil
}

// Playing reports whether the player is connected, caught up and being heard.
func (s Seat) Playing() bool {
	latest := s.slot.latest
	return latest.phase == playing && !latest.link.dropped && latest.link.silence == nil
}

// Away reports whether the player has dropped, and is not back.
func (s Seat) Away() bool { return !s.slot.latest.open() || s.slot.latest.link.dropped }

// Latest is the player's newest session, open or not.
func (s Seat) Latest() *Session { return s.slot.latest }

// Attributes are those of the player's latest session.
func (s Seat) Attributes() reconnect.Attributes { return s.slot.latest.Attributes }

// Sessions lists the open sessions. The caller must not change the slice.
func (s Seat) Sessions() []*Session { return s.slot.sessions }

// Token is the secret that the player last acknowledged.
func (s Seat) Token() string { return s.slot.good.secret }

// SpentToken is the one before that, or "" if there was none.
func (s Seat) SpentToken() string { return s.slot.spent }

// Issued reports whether a token, however old, was made for this very slot.
func (s Seat) Issued(secret string) bool {
	own := s.slot.issued
	t, genuine := s.slot.table.host.signer.verify(s.slot.avatar.ID, secret)
	return genuine && t.Run == own.Run && t.Match == own.Match && t.Epoch == own.Epoch && t.Slot == own.Slot
}

// Release gives the slot up, and tells any client that has it why.
func (s Seat) Release(now time.Time, reason reconnect.Reason) { s.slot.release(now, reason) }

// Renew sends a playing player a new token ahead of time, and gives its serial.
// A zero lifetime is the policy's.
func (s Seat) Renew(now time.Time, lifetime reconnect.Millis) int {
	l := s.slot
	l.renew(now, reconnect.Terms{TokenLifetime: lifetime}.Or(l.table.host.terms(l.latest)))
	return l.issued.Serial
}

// Kick removes the player from the match.
func (s Seat) Kick(now time.Time) {
	s.slot.latest.cause = fault.Kick
	s.slot.release(now, reconnect.Kicked)
}

// Crash loses every slot, and closes every socket without a word.
func (t *Table) Crash(now time.Time) {
	for len(t.slots) > 0 {
		l := t.slots[0]
		for _, s := range l.sessions {
			s.Severed(now, fault.Crash)
		}
		l.latest.cause = fault.Crash
		l.release(now, reconnect.ServerError)
	}
}
