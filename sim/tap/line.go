package tap

import (
	"net"
	"net/netip"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
	"github.com/rejoin-console/rejoin/sim/tap/track"
	"github.com/rejoin-console/rejoin/sim/tap/transport"
)

// line is a transport.Line. It joins a transport to the tracker, under the tap's lock.
type line struct {
	*connection
	tap      *Tap
	hangUp   func(fault.End)
	lasts    bool // it is no single request
	probes   bool // and it carries the session only after an Upgrade
	outlived bool // see protocol.Route
}

// Parting is the session's end, unless another line carries the session.
func (l *line) Parting(from fault.End) []protocol.Sign {
	if l.outlived && !l.lasts && from == fault.Client {
		return nil
	}
	l.tap.lock()
	defer l.tap.unlock()
	if l == l.carrier || l.carrier == nil && !l.probes {
		return []protocol.Sign{{Says: protocol.Bye}}
	}
	return nil
}

func (l *line) Send(from fault.End, signs []protocol.Sign, size int) transport.Passage {
	return l.send(track.Message{From: from, Signs: signs, Size: size}, true)
}

func (l *line) Offer(from fault.End, signs []protocol.Sign, size int) transport.Passage {
	return l.send(track.Message{From: from, Signs: signs, Size: size}, false)
}

func (l *line) send(m track.Message, arrives bool) transport.Passage {
	t := l.tap
	now := t.lock()
	defer t.unlock()
	t.arrange(l.connection, m.Signs)
	fate := t.tracker.Send(now, l.tracked, m)
	if arrives && !fate.Lost && fate.Until.IsZero() {
		t.tracker.Arrive(now, l.tracked, m)
	}
	return t.passage(fate)
}

func (l *line) Arrive(from fault.End, signs []protocol.Sign) bool {
	now := l.tap.lock()
	defer l.tap.unlock()
	return l.tap.tracker.Arrive(now, l.tracked, track.Message{From: from, Signs: signs})
}

func (l *line) Stray(signs []protocol.Sign) {
	now := l.tap.lock()
	defer l.tap.unlock()
	l.tap.tracker.Stray(now, l.tracked, signs)
}

func (l *line) Relayed(from net.Addr) {
	relayed, _ := netip.ParseAddrPort(from.String()) // it is a socket's own
	l.tap.lock()
	defer l.tap.unlock()
	l.tap.tracker.Relay(l.tracked, relayed)
}

func (l *line) Close() {
	now := l.tap.lock()
	defer l.tap.unlock()
	l.tap.remove(now, l)
}
