package tap

import (
	"cmp"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

const (
	// openingPeek is how much of a client's first messages is looked at to recognise
	// the protocol, and to list its fields.
	openingPeek = 8 << 10

	// A connection whose handshake never ends is most likely of another protocol. Once its
	// reader has been shown so much, it is shown only the heads of messages, which costs little.
	handshakeBudget = 4 * protocol.Whole
	headOnly        = 128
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

// reading is a connection's reader. It has a lock of its own, so that parsing holds up no one else.
type reading struct {
	peeks [2]atomic.Int32

	mu       sync.Mutex
	protocol *protocol.Protocol
	inner    protocol.Reader // the protocol's own
	reader   protocol.Reader // that one, with the player's name added

	// Until the client's first message, the request or the Open that came before it.
	opening  *protocol.Message
	surveyed int // how many more of the client's messages are searched for fields
	budget   int // of bytes, until the server's Welcome
	welcomed bool
}

func (r *reading) begin(t *Tap, read *protocol.Protocol) {
	r.use(t, read)
	r.surveyed, r.budget = surveyedEach, handshakeBudget
}

func (r *reading) use(t *Tap, read *protocol.Protocol) {
	by := t.playerBy
	if by.String() == "" && read.Name == protocol.Generic {
		by = defaultPlayerBy
	}
	r.protocol, r.inner = read, read.NewReader()
	if r.reader = r.inner; read != unread {
		r.reader = by.Naming(r.inner)
	}
}

func (l *line) Peek(from fault.End) int { return int(l.peeks[from].Load()) }

func (l *line) Read(m protocol.Message) (signs []protocol.Sign) {
	r := &l.reading
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.opening == nil && r.surveyed == 0 && m.Kind != protocol.Request && m.Kind != protocol.Open {
		signs = r.reader.Read(m)
	} else {
		signs = l.readEarly(m)
	}
	r.budget = max(0, r.budget-len(m.Data))
	r.welcomed = r.welcomed || protocol.Say(signs, protocol.Welcome)
	r.peeks[fault.Client].Store(int32(r.peek(fault.Client)))
	r.peeks[fault.Server].Store(int32(r.peek(fault.Server)))
	return signs
}

// readEarly reads one of a connection's first messages, which may also show its
// protocol and the fields that name its player.
func (l *line) readEarly(m protocol.Message) (signs []protocol.Sign) {
	r := &l.reading
	switch {
	case m.Kind == protocol.Open, m.Kind == protocol.Request && l.lasts && !l.probes:
		r.opening = new(m)
	case r.opening != nil && m.From == fault.Client:
		signs, r.opening = l.reread(m), nil
	case r.opening != nil && m.Kind != protocol.Response:
		r.opening = nil // in every protocol that is recognised, the client speaks first
	}
	signs = append(slices.Clip(signs), r.reader.Read(m)...)
	if r.surveyed > 0 && m.From == fault.Client && m.Kind != protocol.Close {
		if r.surveyed--; !l.tap.survey.add(m, r.inner) {
			r.surveyed = 0
		}
	}
	return signs
}

func (r *reading) peek(from fault.End) int {
	size := min(r.reader.Peek(from), protocol.Whole)
	switch {
	case !r.welcomed && r.budget == 0:
		return min(size, headOnly)
	case from == fault.Client && (r.opening != nil || r.surveyed > 0):
		return max(size, openingPeek)
	case r.opening != nil:
		return max(size, 1)
	default:
		return size
	}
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
