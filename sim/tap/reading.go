package tap

import (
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
