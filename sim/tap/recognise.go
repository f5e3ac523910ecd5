package tap

import (
	"cmp"
	"net/http"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// unread stands for the protocol of a WebSocket that is no part of the game. It is
// followed all the same, to see what it speaks.
var unread = &protocol.Protocol{NewReader: func() protocol.Reader { return silentReader{} }}

type silentReader struct{}

func (silentReader) Read(protocol.Message) []protocol.Sign { return nil }
func (silentReader) Peek(fault.End) int                    { return 0 }

// Follows picks the protocol that reads a request.
func (t gate) Follows(r *http.Request) *protocol.Protocol {
	read := t.choose(protocol.Message{Kind: protocol.Request, Request: r})
	switch {
	case read.Reads(r):
		return read
	case isLasting(r):
		return unread
	default:
		return nil
	}
}

// choose gives the protocol for traffic that opens with a message: the one that the tap
// was told, or the one that it recognises, or else the plain one.
func (t *Tap) choose(first protocol.Message) *protocol.Protocol {
	var recognised *protocol.Protocol
	if first.Kind != protocol.Open {
		recognised = t.recognise(first)
	}
	if t.told != nil || recognised != nil {
		return cmp.Or(t.told, recognised)
	}
	if t.transport == protocol.OverHTTP { // where only some of a game's requests show what it is
		return t.Protocol()
	}
	return t.transport.Plain()
}

func (t *Tap) recognise(m protocol.Message) *protocol.Protocol {
	found := protocol.Recognise(t.transport, m)
	if found != nil {
		t.recognised.Store(found)
	}
	return found
}

// Protocol is what the traffic is read as: what the tap was told, or has recognised,
// or else the plain protocol of its transport.
func (t *Tap) Protocol() *protocol.Protocol {
	return cmp.Or(t.told, t.recognised.Load(), t.transport.Plain())
}

// reread changes to the protocol that a client's first message shows, if the tap was
// told none. It gives the signs that the new reader finds in what came before.
func (l *line) reread(first protocol.Message) []protocol.Sign {
	t, r := l.tap, &l.reading
	found := t.recognise(first)
	if found == nil || t.told != nil || r.protocol != t.transport.Plain() && r.protocol != unread {
		return nil
	}
	t.lock()
	inTime := t.tracker.Reread(l.tracked, found)
	t.unlock()
	if !inTime {
		return nil
	}
	r.use(t, found)
	r.welcomed = false
	return r.reader.Read(*r.opening)
}
