package tap

import (
	"cmp"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// drop notes that a session in play has lost its link.
func (t *Tap) drop(s *session) { t.dropAt(s, stamp()) }

func (t *Tap) dropAt(s *session, at time.Time) {
	if !s.welcomed || s.dropped || s.ended || s != s.player.current {
		return
	}
	s.dropped = true
	t.expect(s.player)
	if s.silentAt(at) {
		at = s.silentSince
	} else if s.player.link.Carries(s) {
		s.fault = "" // an earlier blackhole healed, and is not to blame
	}
	t.emit(s, reconnect.Event{At: at, Step: reconnect.Dropped, Fault: string(s.fault)})
}

// dropIfSilent turns a blackhole into a drop, now that an end has acted on it.
func (t *Tap) dropIfSilent(p *player, at time.Time) {
	if p.current != nil && p.current.silentAt(at) {
		t.dropAt(p.current, at)
	}
}

func (t *Tap) detect(s *session) {
	if s.dropped && !s.detected {
		s.detected = true
		t.emit(s, reconnect.Event{Step: reconnect.Detected})
	}
}

// end notes that the server has let go of a session. With no reason given, the
// state of the link supplies one.
func (t *Tap) end(s *session, reason reconnect.Reason, inferred bool) {
	if !s.welcomed || s.ended {
		s.ended = true
		return
	}
	p, now := s.player, stamp()
	t.dropIfSilent(p, now)
	s.ended = true
	t.expect(p)
	// Colyseus evicts the old socket for a manual resume, and an unknown protocol does not say why it does.
	if evicted := reason == reconnect.Kicked || reason == "" && t.config.Protocol.Blind(); evicted && p.connecting() {
		reason, inferred = reconnect.Replaced, true
	} else if s.dropped {
		reason = cmp.Or(reason, reconnect.Timeout)
	}
	event := reconnect.Event{At: now, Step: reconnect.Closed, Inferred: inferred}
	switch {
	case s != p.current || reason == reconnect.Replaced:
		event.Reason = cmp.Or(reason, reconnect.Replaced)
		t.emit(s, event)
	case reason == "" || reason == reconnect.ConnectionLost || reason == reconnect.Timeout:
		// The wire shows only the close; that the slot is kept is what the tap was told.
		event.Step, event.Reason, event.Inferred = reconnect.Held, cmp.Or(reason, reconnect.ConnectionLost), true
		t.emit(s, event)
		t.hold(s, now)
	default:
		event.Reason = reason
		t.emit(s, event)
		t.release(s, reason, now, inferred)
	}
}

func (t *Tap) hold(s *session, now time.Time) {
	p, grace := s.player, t.Grace().Duration()
	p.heldAt = now
	t.after(grace, func() {
		if p.heldAt.Equal(now) {
			t.release(s, reconnect.GraceExpired, now.Add(grace), true)
		}
	})
}

func (t *Tap) release(s *session, reason reconnect.Reason, at time.Time, inferred bool) {
	s.player.heldAt, s.player.lostSlot = time.Time{}, cmp.Or(reason, reconnect.GraceExpired)
	t.emit(s, reconnect.Event{At: at, Step: reconnect.Released, Reason: reason, Inferred: inferred})
}

// emit completes an event of a session and reports it.
func (t *Tap) emit(s *session, event reconnect.Event) {
	p := s.player
	if p.reported() && event.Inferred && event.Step != reconnect.Refused || t.closed.Err() != nil {
		return // no need to guess at what the server says itself
	}
	event.At = cmp.Or(event.At, stamp())
	event.Player, event.Match, event.Session, event.By = p.id, p.match, s.id, reconnect.ByTap
	switch event.Step {
	case reconnect.Joined, reconnect.Dropped, reconnect.Accepted:
		event.Attributes = reconnect.Attributes{"address": s.address}
		if device := t.devices[s.address]; device != "" {
			event.Attributes["device"] = device
		}
	}
	t.observe(event)
}
