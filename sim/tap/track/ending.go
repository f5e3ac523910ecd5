package track

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// part takes an end's Bye, as it is sent.
func (t *Tracker) part(s *session, from fault.End, bye protocol.Sign) {
	switch {
	case from == fault.Server && s.stage == answered:
		t.refuse(s, cmp.Or(bye.Reason, "disconnected"))
	case s.answer != nil && s.answer.Unread: // the client has hung up on the answer
		t.refuse(s, "")
	case from == fault.Server:
		t.end(s, bye, bye.Reason == "")
	case s.link != linked || s.silentAt(t.now):
		t.drop(s, t.now)
		t.detect(s, false)
	case isDrop(bye.Reason):
		t.drop(s, t.now)
	}
}

// takeBye ends a session whose client's Bye has reached the server.
func (t *Tracker) takeBye(s *session, reason reconnect.Reason) {
	// A UDP library disconnects in the same way when its game gives a dead link up to dial again.
	if reason == reconnect.Left && s.conn.protocol.KeepsAlive && s.link != linked {
		reason = ""
	}
	t.end(s, protocol.Sign{Reason: cmp.Or(reason, reconnect.ConnectionLost)}, reason == "")
}

// isDrop tells the reasons after which a server keeps the slot.
func isDrop(reason reconnect.Reason) bool {
	return reason == "" || reason == reconnect.ConnectionLost || reason == reconnect.Timeout
}

// drop notes that a session in play has lost its link.
func (t *Tracker) drop(s *session, at time.Time) {
	if !s.inPlay() {
		return
	}
	s.link = dropped
	t.expect(s.player())
	if s.silentAt(at) {
		at = s.silence.since
	} else if !s.conn.Severed() {
		s.fault = "" // an earlier silence ended, and is not to blame
	}
	t.emit(s, reconnect.Event{At: at, Step: reconnect.Dropped, Fault: string(s.fault)})
}

// dropIfSilent turns a silence into a drop, now that an end has acted on it.
func (t *Tracker) dropIfSilent(p *player, at time.Time) {
	if p.current != nil && p.current.silentAt(at) {
		t.drop(p.current, at)
	}
}

func (t *Tracker) detect(s *session, inferred bool) {
	if s.link == dropped && s == s.player().current {
		s.link = detected
		t.emit(s, reconnect.Event{Step: reconnect.Detected, Inferred: inferred})
	}
}

// end notes that the server has let go of a session. With no reason given, the
// state of the link supplies one.
func (t *Tracker) end(s *session, bye protocol.Sign, inferred bool) {
	if s.stage < admitted || s.ended {
		s.ended, s.proof = true, nil
		return
	}
	p, reason := s.player(), bye.Reason
	t.dropIfSilent(p, t.now)
	s.ended, s.proof = true, nil
	t.expect(p)
	// A server that closes a player's old session while their new one knocks, or once it is in, is making room.
	evicts := bye.MayEvict || reason == reconnect.Kicked || reason == "" && !s.conn.protocol.ShowsResume
	if evicts && p.connecting() || reason == reconnect.Kicked && s != p.current {
		reason, inferred = reconnect.Replaced, true
	} else if s.link != linked {
		reason = cmp.Or(reason, reconnect.Timeout)
	}
	switch {
	case s != p.current || p.proving() || reason == reconnect.Replaced:
		t.emit(s, reconnect.Event{Step: reconnect.Closed, Reason: cmp.Or(reason, reconnect.Replaced), Inferred: inferred})
	case isDrop(reason):
		// The wire shows only the close. That the slot is kept is what the tap was told.
		t.emit(s, reconnect.Event{Step: reconnect.Held, Reason: cmp.Or(reason, reconnect.ConnectionLost), Inferred: true})
		t.hold(s)
	default:
		t.emit(s, reconnect.Event{Step: reconnect.Closed, Reason: reason, Inferred: inferred})
		t.release(s, reason, inferred)
	}
}

// replace ends a session whose client has moved on to another without a close.
func (t *Tracker) replace(old *session, at time.Time) {
	if old.ended {
		return
	}
	t.drop(old, at)
	old.ended, old.proof = true, nil
	t.emit(old, reconnect.Event{At: at, Step: reconnect.Closed, Reason: reconnect.Replaced, Inferred: true})
}

func (t *Tracker) hold(s *session) {
	s.player().held = s
	if grace := t.config.Grace(); grace > 0 && grace < reconnect.Forever {
		ends := t.now.Add(grace.Duration())
		t.at(ends, func() { t.expire(s, ends) })
	}
}

// expire releases a held slot, but first waits to see what comes of a return that was answered in time.
func (t *Tracker) expire(s *session, graceEnds time.Time) {
	switch p := s.player(); {
	case p.held != s:
	case p.proving():
		t.at(t.now.Add(time.Second), func() { t.expire(s, graceEnds) })
	default:
		t.asOf(graceEnds, func() { t.release(s, reconnect.GraceExpired, true) })
	}
}

func (t *Tracker) release(s *session, reason reconnect.Reason, inferred bool) {
	p := s.player()
	p.held, p.lostSlot = nil, cmp.Or(reason, reconnect.GraceExpired)
	t.emit(s, reconnect.Event{Step: reconnect.Released, Reason: reason, Inferred: inferred})
}

// Stop is the tap's own end. That says nothing about the game, so everyone with a
// slot is reported to have left, those who are in the middle of a fault too.
func (t *Tracker) Stop(now time.Time) {
	t.now = now
	for _, id := range slices.Sorted(maps.Keys(t.players)) {
		p := t.players[id]
		p.reported = p.reported && !p.renamed // nothing that the server says later will reach the tap's name
		for _, s := range p.sessions {
			if s.stage >= admitted && !s.ended {
				t.emit(s, reconnect.Event{Step: reconnect.Closed, Reason: reconnect.Left, Inferred: true})
			}
			s.ended = true
		}
		if p.current != nil && p.lostSlot == "" {
			t.release(p.current, reconnect.Left, true)
		}
	}
	t.alarms, t.config.Report = alarms{}, func(reconnect.Event) {}
}
