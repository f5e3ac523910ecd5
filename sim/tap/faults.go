package tap

import (
	"context"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// Faults lists the faults that this tap can perform.
func (t *Tap) Faults() []fault.Kind { return t.config.Protocol.Faults() }

// Inject starts a fault on one player. Everyone else plays on.
func (t *Tap) Inject(id string, f fault.Fault) error {
	if err := f.Validate(t.Faults()); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	p, err := t.player(id)
	if err != nil {
		return err
	}
	now := stamp()
	closes := p.link.Inject(now, f)
	if s := p.current; s != nil && !s.dropped && (f.Kind == fault.Blackhole || f.Kind == fault.Rebind) {
		// Silence is no drop unless an end gives up, so there is nothing to report yet.
		if !s.silentAt(now) {
			s.silentSince = now
		}
		s.fault, s.silentUntil = f.Kind, p.link.UpAt()
		t.expect(p)
	}
	t.carryOut(closes, f.Kind)
	return nil
}

// Heal ends a player's faults now.
func (t *Tap) Heal(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if p := t.players[id]; p != nil {
		p.link.Heal()
		close(p.healed)
		p.healed = make(chan struct{})
		if s, now := p.current, stamp(); s != nil && s.silentUntil.After(now) {
			s.silentUntil = now
		}
	}
}

func (t *Tap) carryOut(closes []fault.Close[*session], cause fault.Kind) {
	for _, order := range closes {
		if wait := time.Until(order.At); wait > 0 {
			t.after(wait, func() { t.sever(order.Conn, order.End, cause) })
		} else {
			t.sever(order.Conn, order.End, cause)
		}
	}
}

func (t *Tap) sever(s *session, end fault.End, cause fault.Kind) {
	if !s.dropped {
		s.fault = cause
	}
	s.hangUp(end)
	switch {
	case cause == fault.Rebind: // the relay carries on from a new port
	case end == fault.Client:
		t.drop(s)
		t.detect(s)
	default:
		t.end(s, reconnect.ConnectionLost, true)
	}
}

// passage is what becomes of one message.
type passage struct {
	lost    bool
	delayed bool
	at      time.Time
	healed  <-chan struct{}
}

// wait reports whether the passage came due before ctx ended.
func (p passage) wait(ctx context.Context) bool {
	timer := time.NewTimer(time.Until(p.at))
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-p.healed:
	case <-ctx.Done():
		return false
	}
	return true
}

// send takes note of a message and asks the player's link about it. The caller
// waits out a delayed one, and then asks arrive.
func (t *Tap) send(s *session, from fault.End, signs []sign) passage {
	t.mu.Lock()
	defer t.mu.Unlock()
	hint := fault.Other
	if s.underWay.Load() && s.syncedBy == welcome {
		// Where the reply is the whole restore, the nearest moment to a cut
		// during it is the next message.
		hint = fault.Synced
	}
	for _, found := range signs {
		if h := t.sent(s, from, found); h != fault.Other {
			hint = h
		}
	}
	if s.player == nil {
		return passage{lost: s.barred}
	}
	now := stamp()
	verdict := s.player.link.Send(now, s, fault.Message{To: opposite(from), Hint: hint}, t.random)
	t.carryOut(verdict.Closes, verdict.Cause)
	if verdict.Lost || verdict.At.After(now) {
		return passage{lost: verdict.Lost, delayed: !verdict.Lost, at: verdict.At, healed: s.player.healed}
	}
	t.delivered(s, from, signs, now)
	return passage{}
}

// arrive reports whether a delayed message is still to be delivered.
func (t *Tap) arrive(s *session, from fault.End, signs []sign) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !s.player.link.Carries(s) {
		return false
	}
	t.delivered(s, from, signs, stamp())
	return true
}

// travel is send for a caller that can wait. It reports whether the message
// gets through.
func (t *Tap) travel(ctx context.Context, s *session, from fault.End, signs []sign) bool {
	p := t.send(s, from, signs)
	if p.delayed {
		return p.wait(ctx) && t.arrive(s, from, signs)
	}
	return !p.lost
}

// admit holds a new connection while its player's network is down, as a network
// holds a SYN. It reports false if the client gave up meanwhile.
func (t *Tap) admit(ctx context.Context, greeting sign, address string) bool {
	for greeting.says != nothing {
		t.mu.Lock()
		var outage passage
		if p := t.find(greeting, address); p != nil && stamp().Before(p.link.UpAt()) {
			t.knock(p)
			outage = passage{delayed: true, at: p.link.UpAt(), healed: p.healed}
		}
		t.mu.Unlock()
		if !outage.delayed {
			break
		}
		if !outage.wait(ctx) {
			return false
		}
	}
	return true
}

func opposite(end fault.End) fault.End {
	if end == fault.Client {
		return fault.Server
	}
	return fault.Client
}
