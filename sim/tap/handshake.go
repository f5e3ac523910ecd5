package tap

import (
	"cmp"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// tacitWelcome is how long a server of an unknown protocol must leave a new
// connection open, saying nothing, to count as having accepted it.
const tacitWelcome = time.Second

// sent notes what a sign proves of its sender, whether or not it arrives.
func (t *Tap) sent(s *session, from fault.End, found sign) fault.Hint {
	if found.match != "" && s.match != "" && clean(found.match) != s.match {
		return fault.Other
	}
	switch {
	case found.says == name, found.says == hello:
		t.identify(s, found)
	case found.says == welcome && s.greeted && !s.welcomed && !s.ended:
		t.welcome(s, found)
		if s.resuming {
			return fault.ResumeReply
		}
	case found.says == refusal && !s.welcomed && !s.ended:
		t.refuse(s, found.reason)
		return fault.Refusal
	case found.says == renewal && s.welcomed:
		t.remember(s.player, found.token)
		t.emit(s, reconnect.Event{Step: reconnect.TokenIssued, Token: found.issued()})
	case found.says == heartbeat && from == fault.Server:
		t.pollingTimeout = min(max(found.lifetime.Duration(), shortestPollingTimeout), longestPollingTimeout)
	case found.says == upgrade:
		s.onSocket = s.hasSocket
	case found.says == bye && from == fault.Server:
		t.end(s, found.reason, found.reason == "")
	case found.says == bye && found.reason == "":
		t.drop(s)
	case found.says == s.syncedBy && s.welcomed && s.syncedBy != welcome && !s.underWay.Load():
		if found.says == snapshot && s.resumed {
			t.emit(s, reconnect.Event{Step: reconnect.Restored})
		}
		return fault.Synced
	}
	return fault.Other
}

// delivered notes what signs prove once the other end has them.
func (t *Tap) delivered(s *session, from fault.End, signs []sign, now time.Time) {
	if from == fault.Server {
		s.heardAt = now
	}
	for _, found := range signs {
		switch {
		case found.match != "" && clean(found.match) != s.match:
		case found.says == hello:
			t.ask(s)
		case found.says == bye && from == fault.Client:
			t.end(s, cmp.Or(found.reason, reconnect.ConnectionLost), found.reason == "")
		case found.says == bye:
			t.detect(s)
		case found.says != s.syncedBy || !s.welcomed || s.underWay.Swap(true):
		case s.resumed:
			t.emit(s, reconnect.Event{Step: reconnect.Synced, Inferred: t.config.Protocol.Blind()})
		default:
			s.player.joinedAt = now
		}
	}
}

// identify finds out whose session it is. A client who says so only after the
// connection is made cannot be held back, so in an outage it is hung up on.
func (t *Tap) identify(s *session, greeting sign) {
	if s.greeted || s.barred {
		return
	}
	if s.player == nil {
		p := t.find(greeting, s.address)
		if p == nil && (greeting.player != "" || t.config.Protocol.Blind()) {
			p = t.addPlayer(greeting.player, s.address)
		}
		if p != nil {
			t.knock(p)
			if s.barred = stamp().Before(p.link.UpAt()); s.barred {
				s.hangUp(fault.Client)
				s.hangUp(fault.Server)
				return
			}
			p.attach(s)
		}
	}
	if greeting.says == hello {
		s.greeted, s.match, s.presented = true, clean(greeting.match), greeting.token
		p := s.player
		blindReturn := p != nil && t.config.Protocol.Blind() && p.current != nil && p.lostSlot == ""
		s.resuming = p != nil && greeting.token.Fingerprint != "" || blindReturn
	}
}

// knock notes that a player's client is trying to connect.
func (t *Tap) knock(p *player) {
	p.attempts++
	t.dropIfSilent(p, stamp())
}

// ask notes that the server has the client's hello.
func (t *Tap) ask(s *session) {
	if s.asked || s.player == nil {
		return
	}
	s.asked = true
	blind := t.config.Protocol.Blind()
	if s.resuming {
		s.player.match = cmp.Or(s.player.match, s.match)
		t.emit(s, reconnect.Event{Step: reconnect.Attempted, Token: s.presented, Inferred: blind})
	}
	if blind {
		t.after(tacitWelcome, func() {
			if !s.welcomed && !s.ended {
				signs := []sign{{says: welcome, syncedBy: welcome}}
				t.welcome(s, signs[0])
				t.delivered(s, fault.Server, signs, stamp())
			}
		})
	}
}

func (t *Tap) welcome(s *session, found sign) {
	if s.player == nil {
		p := cmp.Or(t.players[clean(found.player)], t.byToken[found.token.Fingerprint])
		if p == nil {
			p = t.addPlayer(found.player, s.address)
			p.anonymous = found.token.Fingerprint == ""
		}
		p.attach(s)
	}
	p := s.player
	event := reconnect.Event{Step: reconnect.Joined, Token: found.issued()}
	if s.resuming && !found.asNew && (!found.sameToken || found.token == s.presented) {
		s.resumed = true
		event.Step, event.Inferred = reconnect.Accepted, t.config.Protocol.Blind()
	}
	s.welcomed, s.syncedBy = true, found.syncedBy
	p.current, p.heldAt, p.lostSlot = s, time.Time{}, ""
	p.match = cmp.Or(clean(found.match), s.match, p.match)
	t.remember(p, found.token)
	t.emit(s, event)
	if s.resumed && found.state != nil {
		t.emit(s, reconnect.Event{Step: reconnect.Restored, State: found.state, Tick: found.tick})
	}
}

func (t *Tap) refuse(s *session, reason reconnect.Reason) {
	s.ended = true
	if !s.resuming {
		return
	}
	p, inferred := s.player, reason == ""
	if inferred {
		reason = t.whyRefused(s)
	}
	if reason == reconnect.GraceExpired && p.lostSlot == "" && p.current != nil {
		// By the grace period that the tap was told, the slot should still be there.
		t.release(p.current, "", stamp(), true)
	}
	t.emit(s, reconnect.Event{Step: reconnect.Refused, Reason: reason, Inferred: inferred})
}
