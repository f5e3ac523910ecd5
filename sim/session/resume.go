package session

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// Attempt is a resume that has reached the server.
type Attempt struct {
	session *Session
	token   token
	genuine bool
}

// Attempt reads the token that a session presents. It changes nothing.
func (s *Session) Attempt(secret string) Attempt {
	presented, genuine := s.host.signer.verify(s.Player, secret)
	return Attempt{session: s, token: presented, genuine: genuine}
}

// Match is the number of the match that the token is for, if it is genuine.
func (a Attempt) Match() (number int, genuine bool) { return a.token.Match, a.genuine }

// Resolve accepts or refuses the attempt. The table is that of the token's
// match, or for a forged token the player's own; nil if there is none.
func (a Attempt) Resolve(now time.Time, t *Table) {
	s := a.session
	s.host.name(s)
	if t != nil {
		s.Match = t.match
		// The timer fires on a tick, and a resume must not slip in before it.
		if l := t.slotOf(s.Player); l != nil && l.graceIsOver(now) {
			l.release(now, reconnect.GraceExpired)
		}
	}
	s.record(now, reconnect.Attempted, "", func(event *reconnect.Event) { event.Token = a.token.describe() })
	if reason := a.refusal(now, t); reason != "" {
		s.record(now, reconnect.Refused, reason, nil)
		s.peer.Send(&wire.Message{Type: wire.Refused, Reason: reason})
		s.Hangup()
		return
	}
	t.rules.welcomeBack(t.slotOf(s.Player), now, s)
}

// refusal makes every check before anything changes, so a refused attempt costs
// the player nothing.
func (a Attempt) refusal(now time.Time, t *Table) reconnect.Reason {
	switch {
	case !a.genuine:
		return reconnect.BadSignature
	case t == nil:
		return reconnect.MatchEnded
	case a.token.Epoch != t.epoch:
		return reconnect.ServerRestarted
	}
	switch outcome, l := t.outcomes[a.token.Slot], t.slotOf(a.session.Player); {
	case outcome == reconnect.Kicked:
		return reconnect.Kicked
	case t.over:
		return reconnect.MatchEnded
	case outcome != "":
		return outcome
	case now.UnixMilli() > a.token.expiresAt:
		return reconnect.TokenExpired
	case a.token.Serial < l.good.serial:
		return reconnect.TokenUsed
	default:
		return t.rules.objection(l)
	}
}

// resume moves the slot to a new session, and sends it the player's state.
func (l *slot) resume(now time.Time, s *Session) {
	rules := &l.table.rules
	for _, old := range slices.Clone(l.sessions) {
		old.gaveUp()
		rules.takeOver(old, now)
	}
	rules.stopGraceTimer(l)
	live := l.snapshot()
	if l.avatar.Away {
		l.avatar.State = rules.stateToRestore(l.held.state, live.state)
	}
	l.avatar.Stop()
	l.avatar.StepIn()

	welcome := l.seat(now, s, syncing, reconnect.Accepted)
	rules.afterRotation(l)
	welcome.Resumed, welcome.State = true, new(l.avatar.State)
	welcome.Missed, welcome.Omitted = slices.Clone(l.missed), l.omitted
	s.record(now, reconnect.Restored, "", func(event *reconnect.Event) {
		l.snapshot().fill(event)
		event.LiveState = encode(live.state)
	})
	s.peer.Send(welcome)
}
