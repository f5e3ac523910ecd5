package track

import (
	"cmp"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// staysOpen is how long a connection must last, with no answer or one that was not
// read, for the server to count as having let the client in.
const staysOpen = time.Second

// identify finds out whose connection it is, and what their network does to it.
func (t *Tracker) identify(c *Conn, sign protocol.Sign) {
	if c.player != nil || c.entry.Refused {
		return
	}
	p := t.find(sign, c.address())
	if p == nil && sign.Player != "" {
		p = t.addPlayer(sign.Player, c)
	}
	if p == nil {
		return
	}
	if sign.Token.Fingerprint == "" && !t.config.Solo { // a check's faults must strike all of its client
		p = t.atEndpoint(p, c)
	}
	t.knock(p)
	if !t.config.Datagrams {
		c.entry = p.link.Dial(t.now)
	}
	if c.entry.Refused {
		c.hangUp(fault.Client)
		c.hangUp(fault.Server)
		return
	}
	p.attach(c)
}

// knock notes that a player's client is trying to connect.
func (t *Tracker) knock(p *player) {
	p.attempts++
	t.dropIfSilent(p, t.now)
}

// greet takes the client's Hello.
func (t *Tracker) greet(c *Conn, hello protocol.Sign) {
	if old := c.session; old.stage >= admitted || old.ended {
		t.drop(old, t.now)
		t.detect(old, false)
		if c.player != nil {
			t.knock(c.player)
		}
		t.begin(c)
	}
	t.identify(c, hello)
	s, p := c.session, c.player
	if s.stage == opened {
		s.stage, s.match, s.token = greeted, clean(hello.Match), hello.Token
		t.counts.Greeted++
	}
	if p == nil || s.claim != noClaim {
		return
	}
	t.alias(p, hello.Player)
	t.alias(p, hello.Alias)
	if hello.Resumes || s.token.Fingerprint != "" {
		t.claim(s, requested)
	} else if !c.protocol.ShowsResume && t.mayReturn(p) {
		t.claim(s, presumed)
	}
}

// mayReturn reports whether a new session of a player could be their way back to a slot.
func (t *Tracker) mayReturn(p *player) bool {
	// Only a name outlasts the grace period: by then, anybody may be at an address.
	lapsed := p.lostSlot == reconnect.GraceExpired && (!p.nameless || t.config.Solo)
	return p.current != nil && (p.lostSlot == "" || lapsed)
}

// ask notes that the server has the client's Hello.
func (t *Tracker) ask(s *session) {
	if s.stage == greeted {
		s.stage, s.askedAt = asked, t.now
		t.reportAttempt(s)
	}
}

// claim takes a session for an attempt to come back, which may show only late.
func (t *Tracker) claim(s *session, c claim) {
	if s.claim == noClaim {
		s.claim = c
		t.reportAttempt(s)
	}
}

func (t *Tracker) reportAttempt(s *session) {
	if s.claim != noClaim && s.stage >= asked {
		s.player().match = cmp.Or(s.player().match, s.match)
		t.emit(s, reconnect.Event{At: s.askedAt, Step: reconnect.Attempted, Token: s.token, Inferred: s.claim == presumed})
	}
}

// welcome takes the server's Welcome.
func (t *Tracker) welcome(s *session, sign protocol.Sign) fault.Hint {
	if s.ended || s.stage == opened || s.stage > asked || s.conn.entry.Refused {
		return fault.Other
	}
	if sign.Tacit {
		sign.Tacit, sign.Unread = false, false
		t.at(t.now.Add(staysOpen), func() { t.welcomeTacitly(s, sign) })
		return fault.Other
	}
	t.ask(s)
	p := t.owner(s.conn, sign)
	if sign.Entry == protocol.Resumed {
		t.claim(s, requested)
	} else if sign.Entry == protocol.Unsure && t.mayReturn(p) {
		t.claim(s, presumed)
	}
	if s.claim == noClaim {
		t.admit(s, sign, t.now)
		return fault.Other
	}
	switch {
	case t.config.Datagrams:
		s.stage, s.answer, s.proof = answered, &answer{Sign: sign}, &proof{}
	case sign.Unread:
		s.stage, s.answer = answered, &answer{sign, t.now}
		t.at(t.now.Add(staysOpen), func() { t.letStand(s) })
	default:
		t.admit(s, sign, t.now)
	}
	return fault.ResumeReply
}

// letStand takes a stream's unread answer for a welcome, once no close can say
// otherwise: it has stayed open long enough, or a fault is about to strike it.
func (t *Tracker) letStand(s *session) {
	if s.stage == answered && !s.ended && !t.config.Datagrams {
		t.admit(s, s.answer.Sign, s.answer.at)
		t.play(s)
	}
}

func (t *Tracker) welcomeTacitly(s *session, sign protocol.Sign) {
	if s.stage == asked && !s.conn.Severed() {
		t.welcome(s, sign)
		if s.stage == admitted {
			t.play(s)
		}
	}
}

// owner gives a connection's player, whom only the server's Welcome may name.
func (t *Tracker) owner(c *Conn, welcome protocol.Sign) *player {
	if c.player == nil {
		p := cmp.Or(t.named(clean(welcome.Player)), t.byToken[welcome.Token.Fingerprint])
		if p == nil {
			p = t.addPlayer(welcome.Player, c)
			p.nameless = p.nameless || welcome.Transient && welcome.Token.Fingerprint == ""
		}
		p.attach(c)
	}
	t.alias(c.player, welcome.Player)
	t.alias(c.player, welcome.Alias)
	return c.player
}

// admit makes a session the player's own, as of a time.
func (t *Tracker) admit(s *session, welcome protocol.Sign, at time.Time) {
	p := s.player()
	if old := p.current; old != nil && (t.config.Datagrams || old.conn == s.conn) {
		t.replace(old, s.askedAt) // no close of its own will ever end it
	}
	event := reconnect.Event{At: at, Step: reconnect.Joined, Token: t.issued(welcome), Slot: clean(welcome.Slot)}
	switch {
	case welcome.Entry == protocol.Resumed:
		event.Step, s.claim = reconnect.Accepted, granted
	case welcome.Entry == protocol.Unsure && s.claim != noClaim:
		event.Step = reconnect.Returned
	default:
		p.joinedAt = at
	}
	s.stage, s.answer, s.syncedBy = admitted, nil, cmp.Or(welcome.SyncedBy, protocol.Welcome)
	p.current, p.held, p.lostSlot = s, nil, ""
	p.match = cmp.Or(clean(welcome.Match), s.match, p.match)
	t.latest = p
	t.counts.Admitted++
	t.remember(p, welcome.Token)
	t.expect(p)
	t.emit(s, event)
	if s.claim == granted && welcome.Event != nil {
		t.emit(s, *welcome.Event)
	}
}

// restore takes the message that completes a handshake, as it is sent.
func (t *Tracker) restore(s *session, sign protocol.Sign) fault.Hint {
	if s.stage != admitted || sign.Says != s.syncedBy {
		return fault.Other
	}
	if sign.Says == protocol.Snapshot && s.claim == granted {
		t.emit(s, *cmp.Or(sign.Event, &reconnect.Event{Step: reconnect.Restored}))
	}
	return fault.Synced
}

// play completes a handshake. Only a resume that the wire shows can be seen to catch up.
func (t *Tracker) play(s *session) {
	s.stage = playing
	if s.claim == granted {
		t.emit(s, reconnect.Event{Step: reconnect.Synced})
	}
}
