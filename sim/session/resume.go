package session

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// playedOnAfter is how long after a refusal an input shows that it was not the player's own.
const playedOnAfter = timeline.Echo + time.Second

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

// BeforeRestart reports whether the token is genuine, and from an earlier run of
// the server. Its match is lost, whichever has that number now.
func (a Attempt) BeforeRestart() bool { return a.genuine && a.token.Run != a.session.host.run }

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
		if t != nil && t.Has(s.Player) {
			t.slotOf(s.Player).latest.playsOnAt = now.Add(playedOnAfter)
		}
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
	case a.BeforeRestart():
		return reconnect.ServerRestarted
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
	case t.rules.tokenIsSpent(l, a.token.Serial):
		return reconnect.TokenUsed
	default:
		return t.rules.objection(l)
	}
}

// resume moves the slot to a new session, and sends it the player's state.
func (l *slot) resume(now time.Time, s *Session) {
	rules := &l.table.rules
	for _, old := range slices.Clone(l.sessions) {
		old.abandoned()
		rules.takeOver(old, now)
	}
	rules.stopGraceTimer(l)
	away := l.avatar.Away
	l.avatar.Stop()
	rules.stepIn(l)
	live := l.avatar.State
	if away {
		l.avatar.State = rules.stateToRestore(l.held.state, live)
	}

	s.resumedAt, s.peer = now, rules.wayBack(s.peer)
	welcome := l.seat(now, s, syncing, reconnect.Accepted)
	rules.afterRotation(l)
	welcome.Resumed, welcome.State, welcome.LiveState = true, new(l.avatar.State), &live
	welcome.Missed, welcome.Omitted = slices.Clone(l.missed), l.omitted
	s.record(now, reconnect.Restored, "", func(event *reconnect.Event) {
		l.snapshot().fill(event)
		event.LiveState = encode(live)
	})
	s.peer.Send(welcome)
	rules.afterResume(l)
}
