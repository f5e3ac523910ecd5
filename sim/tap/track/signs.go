package track

import (
	"cmp"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// sent notes what a message proves of its sender, whether or not it arrives.
func (t *Tracker) sent(c *Conn, m Message) fault.Hint {
	hint := fault.Other
	if s := c.session; s.stage == playing && s.syncedBy == protocol.Welcome || s.stage == answered {
		// Where the reply is the whole restore, the nearest moment to a cut during
		// it is the next message.
		hint = fault.Synced
	}
	for _, sign := range m.Signs {
		if c.session.concerns(sign) {
			hint = cmp.Or(t.signSent(c.session, m.From, sign), hint)
		}
	}
	return hint
}

func (t *Tracker) signSent(s *session, from fault.End, sign protocol.Sign) fault.Hint {
	switch sign.Says {
	case protocol.Identity:
		t.identify(s.conn, sign)
	case protocol.Hello:
		t.greet(s.conn, sign)
	case protocol.Welcome:
		return t.welcome(s, sign)
	case protocol.Refusal:
		return t.refuse(s, sign.Reason)
	case protocol.Ack, protocol.Snapshot:
		return t.restore(s, sign)
	case protocol.Renewal:
		if s.stage >= admitted {
			t.remember(s.player(), sign.Token)
			t.emit(s, reconnect.Event{Step: reconnect.TokenIssued, Token: t.issued(sign)})
		}
	case protocol.Bye:
		t.part(s, from, sign)
	case protocol.Told:
		if s.player() != nil && sign.Event != nil {
			t.emit(s, *sign.Event)
		}
	}
	return fault.Other
}

// arrived notes what a message proves once the other end has it.
func (t *Tracker) arrived(c *Conn, m Message) {
	if m.From == fault.Server {
		c.session.heardAt = t.now
	}
	for _, sign := range m.Signs {
		switch s := c.session; {
		case !s.concerns(sign):
		case sign.Says == protocol.Hello:
			t.ask(s)
		case sign.Says == protocol.Traffic:
			t.traffic(s, m.From)
		case sign.Says == protocol.Bye && m.From == fault.Client:
			t.takeBye(s, sign.Reason)
		case sign.Says == protocol.Bye:
			t.detect(s, false)
		case sign.Says == s.syncedBy && s.stage == admitted:
			t.play(s)
		}
	}
}

// concerns tells a session's own signs from those for another match on its connection.
func (s *session) concerns(sign protocol.Sign) bool {
	return sign.Match == "" || s.match == "" || clean(sign.Match) == s.match || s.ended && sign.Says == protocol.Hello
}

// issued describes a token that the server hands out now.
func (t *Tracker) issued(sign protocol.Sign) reconnect.Token {
	token := sign.Token
	if sign.Lifetime > 0 {
		token.IssuedAt = t.now.UTC().Round(0)
		token.ExpiresAt = token.IssuedAt.Add(sign.Lifetime.Duration())
	}
	return token
}

// emit completes an event of a session and reports it.
func (t *Tracker) emit(s *session, event reconnect.Event) {
	p := s.player()
	if p.forgotten {
		return
	}
	switch event.Step {
	case reconnect.Held, reconnect.Closed, reconnect.Released:
		if p.reported && event.Inferred {
			return // there is no need to guess at what the server says itself
		}
	case reconnect.Joined, reconnect.Dropped, reconnect.Accepted, reconnect.Returned:
		address := s.conn.address()
		event.Attributes = reconnect.Attributes{reconnect.AddressAttribute: address}
		if device := t.devices[address]; device != "" {
			event.Attributes[reconnect.DeviceAttribute] = device
		}
	}
	event.At = cmp.Or(event.At, t.now).UTC().Round(0)
	event.Player, event.Match, event.Session, event.By = p.id, p.match, s.id, reconnect.ByTap
	event.Reason = reconnect.Reason(clean(string(event.Reason)))
	p.link.History.Mark(&event)
	t.config.Report(event)
}
