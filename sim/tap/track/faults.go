package track

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// Message is some bytes from one end, and what a reader made of them.
type Message struct {
	From  fault.End
	Size  int
	Signs []protocol.Sign
}

// Fate is what becomes of a message or of a new connection. The zero Fate lets it through now.
type Fate struct {
	Lost bool
	// Until, unless zero, is how long it must wait. Healing Player ends the wait.
	Until  time.Time
	Player string
}

// Dial judges a new connection by the signs of its opening, before the server
// sees it. Ask again after a wait.
func (t *Tracker) Dial(now time.Time, client netip.AddrPort, signs []protocol.Sign) Fate {
	t.now = now
	p := t.solo()
	for _, sign := range signs {
		if sign.Says == protocol.Identity || sign.Says == protocol.Hello {
			p = cmp.Or(t.find(sign, client.Addr().String()), p)
		}
	}
	fate := t.admission(p)
	if fate != (Fate{}) {
		t.knock(p)
	}
	return fate
}

// DialAside judges a request that is no part of a session, such as a sign-in. Only
// a Solo client's is known to be a player's.
func (t *Tracker) DialAside(now time.Time) Fate {
	t.now = now
	return t.admission(t.solo())
}

func (t *Tracker) admission(p *player) Fate {
	if p == nil || !t.now.Before(p.link.UpAt()) {
		return Fate{}
	}
	admission := p.link.Dial(t.now)
	return Fate{Lost: admission.Refused, Until: admission.HangsUntil, Player: p.id}
}

// Send takes note of a message and asks the player's link about it. Unless it is
// lost, call Arrive when its time has come.
func (t *Tracker) Send(now time.Time, c *Conn, m Message) Fate {
	t.now = now
	if c.flow != nil && t.sendInDoubt(c, m) {
		return Fate{Lost: c.flow.doubt.losesNow(now)}
	}
	hint := t.sent(c, m)
	p := c.player
	if p == nil {
		return Fate{Lost: c.entry.Refused}
	}
	to := fault.Server
	if m.From == fault.Server {
		to = fault.Client
	}
	verdict := p.link.Send(now, c, fault.Message{To: to, Hint: hint, Size: m.Size}, t.config.Random)
	t.carryOut(verdict.Closes, verdict.Cause)
	if verdict.Lost {
		return Fate{Lost: true}
	}
	// A connection that named its player only after it was made could not be held back before.
	if upAt := p.link.UpAt(); now.Before(c.entry.HangsUntil) && upAt.After(verdict.At) {
		verdict.At = upAt
	}
	if verdict.At.After(now) {
		return Fate{Until: verdict.At, Player: p.id}
	}
	return Fate{}
}

// Arrive reports whether a message is still to be delivered, as a cut loses what
// was in flight, and if so takes note that it was.
func (t *Tracker) Arrive(now time.Time, c *Conn, m Message) bool {
	t.now = now
	if c.Severed() {
		return false
	}
	if c.flow == nil || c.flow.doubt == nil {
		t.arrived(c, m)
	}
	return true
}

// Inject starts a fault on one player. Everyone else plays on.
func (t *Tracker) Inject(now time.Time, id string, f fault.Fault) error {
	t.now = now
	p, err := t.player(id)
	if err != nil {
		return err
	}
	for _, s := range p.sessions {
		t.letStand(s)
	}
	away := p.current != nil && !p.current.inPlay() && (p.lostSlot == "" || now.Before(p.link.UpAt()))
	closes := p.link.Inject(now, f)
	p.link.History.Add(now, f, away || len(closes) > 0 && !t.config.Datagrams)
	silences := slices.ContainsFunc(f.Parts(t.config.Datagrams), func(part fault.Fault) bool {
		return part.Kind.Silences()
	})
	if s := p.current; s != nil && (silences || t.config.Datagrams && len(closes) > 0) {
		t.silence(s, f.Kind)
	}
	t.carryOut(closes, f.Kind)
	if f.Kind == fault.LoseReply || f.Kind == fault.CutDuringRestore || f.Kind == fault.LateClose {
		p.pending = f.Kind
	}
	return nil
}

// silence is no drop unless an end gives up, so there is nothing to report yet.
func (t *Tracker) silence(s *session, cause fault.Kind) {
	p := s.player()
	if s.ended {
		return
	}
	if s.link == linked {
		if !s.silentAt(t.now) {
			s.silence.since = t.now
		}
		s.fault = cause
	}
	s.silence.until = latest(t.now, p.link.UpAt())
	t.expect(p)
	if t.config.Datagrams {
		t.demandProof(s)
	}
}

// Progress says how far the fault with an ID has got with a player.
func (t *Tracker) Progress(now time.Time, id, faultID string) fault.Progress {
	p := t.players[id]
	if p == nil {
		return fault.Progress{}
	}
	progress := p.link.History.Progress(now, faultID)
	// A UDP session counts as silent until it has shown that it works.
	if s := p.current; s != nil && s.proof != nil && s.inPlay() && p.link.History.Latest() == faultID {
		progress.MayDrop = true
	}
	return progress
}

// Heal ends a player's faults now, and lists the IDs of those that have one.
func (t *Tracker) Heal(now time.Time, id string) (ended []string) {
	t.now = now
	p := t.players[id]
	if p == nil {
		return nil
	}
	p.link.Heal()
	p.pending = ""
	if s := p.current; s != nil && s.silence.until.After(now) {
		s.silence.until = now
		if s.proof != nil {
			t.demandProof(s)
		}
	}
	return p.link.History.Heal(now)
}

func (t *Tracker) carryOut(closes []fault.Close[*Conn], cause fault.Kind) {
	for _, order := range closes {
		if order.At.After(t.now) {
			t.at(order.At, func() { t.sever(order.Conn, order.End, cause) })
		} else {
			t.sever(order.Conn, order.End, cause)
		}
	}
}

func (t *Tracker) sever(c *Conn, end fault.End, cause fault.Kind) {
	s, p := c.session, c.player
	t.letStand(s)
	if s.link == linked {
		s.fault = cause
	}
	if p.pending == cause {
		p.pending = ""
	}
	c.hangUp(end)
	switch {
	case t.config.Datagrams: // the client carries on from a new port
		p.link.Open(c)
		if !p.reported { // a server that sends events says for itself whether that was a drop
			t.drop(s, t.now)
		}
	case end == fault.Client:
		t.drop(s, t.now)
		t.detect(s, false)
		s.ended = s.ended || s.stage < admitted
	default:
		t.end(s, protocol.Sign{Reason: reconnect.ConnectionLost}, true)
	}
}
