package session

import (
	"slices"
	"time"

	"github.com/wI2L/jsondiff"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// maxMissed is how many events a restore lists. It counts the rest.
const maxMissed = 16

// slot is a player's place in a match. It is held while it has no session.
type slot struct {
	table    *Table
	number   int
	name     string // what the game calls the seat
	avatar   *arena.Avatar
	sessions []*Session // the open ones, oldest first; a correct server has at most one
	latest   *Session   // open or not

	issued  token  // the newest
	good    grant  // the newest acknowledged, and so the oldest that resumes
	spent   string // the secret of the one before that
	renewAt time.Time

	graceEndsAt time.Time   // zero unless the timer runs
	held        *snapshot   // nil until its first hold
	saves       [2]snapshot // the last two, older first
	missed      []string    // kept until a client has synced, since a reply can be lost
	omitted     int
}

func (l *slot) snapshot() snapshot {
	return snapshot{tick: l.table.world.Tick(), state: l.avatar.State}
}

// seat opens a session on the slot, and gives its welcome, as yet without state.
func (l *slot) seat(now time.Time, s *Session, next phase, step reconnect.Step) *wire.Message {
	terms := s.host.terms(s)
	s.slot, s.Match, s.phase = l, l.table.match, next
	s.heardAt, s.timeout = now, terms.HeartbeatTimeout.Duration()
	l.sessions, l.latest = append(l.sessions, s), s

	issuedAt := now
	if step == reconnect.Joined {
		issuedAt = now.Add(-l.table.tokenAge)
	}
	welcome := l.issue(issuedAt, terms, wire.Welcome)
	welcome.Session, welcome.Match, welcome.Slot = s.ID, s.Match, l.name
	welcome.Timeout, welcome.Grace = terms.HeartbeatTimeout, terms.Grace
	welcome.Tick, welcome.Seq = l.table.world.Tick(), l.avatar.Seq
	s.record(now, step, "", func(event *reconnect.Event) {
		event.Token, event.Attributes, event.Slot = l.issued.describe(), s.Attributes, l.name
		for _, open := range l.sessions {
			event.Active = append(event.Active, open.ID)
		}
	})
	return welcome
}

func (l *slot) remove(s *Session) {
	l.sessions = slices.DeleteFunc(l.sessions, func(other *Session) bool { return other == s })
}

// issue makes the slot's next token, and a message that carries it.
func (l *slot) issue(now time.Time, terms reconnect.Terms, carrier wire.Type) *wire.Message {
	l.issued = l.table.host.signer.sign(l.avatar.ID, Claims{
		Run: l.table.host.run, Match: l.table.number, Epoch: l.table.epoch, Slot: l.number, Serial: l.issued.Serial + 1,
		issuedAt: now.UnixMilli(), expiresAt: now.UnixMilli() + int64(terms.TokenLifetime),
	})
	l.renewAt = now.Add(terms.TokenRenew.Duration())
	return &wire.Message{Type: carrier, Token: l.issued.secret, Serial: l.issued.Serial, Lifetime: terms.TokenLifetime}
}

func (l *slot) renew(now time.Time, terms reconnect.Terms) {
	l.latest.peer.Send(l.issue(now, terms, wire.Renew))
	l.latest.record(now, reconnect.TokenIssued, "", func(event *reconnect.Event) { event.Token = l.issued.describe() })
}

func (l *slot) retireOldToken() {
	if l.good.serial != l.issued.Serial {
		l.spent, l.good = l.good.secret, l.issued.grant()
	}
}

// hold begins the grace period, now that the slot's last session is lost.
func (l *slot) hold(now time.Time, lost *Session, reason reconnect.Reason) {
	terms := lost.host.terms(lost)
	if l.graceEndsAt.IsZero() {
		l.graceEndsAt = l.table.rules.graceEnd(now, terms.Grace)
	}
	l.held = new(l.table.rules.stateToHold(l))
	l.avatar.State = l.held.state
	l.avatar.StepOut(terms.WhileAway == reconnect.Shielded)
	lost.record(now, reconnect.Held, reason, func(event *reconnect.Event) {
		l.held.fill(event)
		l.countInputs(event)
		event.Grace = terms.Grace
	})
}

// countInputs says how many of the player's inputs have been applied. The end of
// a session carries it, which saves a playing event before each drop.
func (l *slot) countInputs(event *reconnect.Event) {
	event.Seq, event.Count = new(int64(l.avatar.Seq)), new(int64(l.avatar.Seq+l.avatar.Surplus))
}

func (l *slot) noteChange(now time.Time, change arena.Change) {
	if len(l.missed) == maxMissed {
		l.missed, l.omitted = l.missed[1:], l.omitted+1
	}
	l.missed = append(l.missed, change.What)
	l.latest.record(now, reconnect.Changed, "", func(event *reconnect.Event) {
		patch, _ := jsondiff.Compare(change.Before, change.After) // fails only on values with no JSON form
		event.What, event.Patch, event.Harmful, event.Fault = change.What, encode(patch), change.Harmful, ""
	})
}

// keepTime applies the slot's deadlines.
func (l *slot) keepTime(now time.Time) {
	for _, s := range slices.Backward(l.sessions) { // backward, for a lost one is removed
		if now.Sub(s.heardAt) >= s.timeout {
			s.dropped(s.heardAt)
			s.lose(now, reconnect.Timeout)
		}
	}
	switch {
	case l.graceIsOver(now):
		l.release(now, reconnect.GraceExpired)
	case l.latest.phase == playing && !now.Before(l.renewAt):
		l.renew(now, l.table.host.terms(l.latest))
	}
}

func (l *slot) graceIsOver(now time.Time) bool {
	return !l.graceEndsAt.IsZero() && now.After(l.graceEndsAt)
}

// release gives the slot up for good.
func (l *slot) release(now time.Time, reason reconnect.Reason) {
	for len(l.sessions) > 0 {
		l.sessions[0].dismiss(now, reason)
	}
	l.table.vacate(l, reason)
	l.latest.record(now, reconnect.Released, reason, nil)
}
