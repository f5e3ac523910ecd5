package fault

import (
	"slices"
	"time"
)

// End is one end of a connection.
type End int

// The ends.
const (
	Client End = iota
	Server
)

var bothEnds = []End{Client, Server}

// Close orders the transport to show one end that its connection is gone, with
// no close frame. The other end is told only by a Close of its own.
type Close[C comparable] struct {
	Conn C
	End  End
	At   time.Time
}

// Link is one player's network, seen from the server's edge. It carries no data:
// the transport asks it about each connection, which it names by a C, and each
// message, and does as it says. The zero Link is healthy. It is not safe for
// concurrent use.
type Link[C comparable] struct {
	// Datagrams makes an outage lose messages. On a stream it only delays them,
	// because TCP sends them again.
	Datagrams bool
	// History is kept by the transport, which knows whether the player is away.
	History History

	paths      []path[C]
	conditions *conditions[C] // nil until the first fault, as it stays for most players
}

// conditions are what faults have left on a Link.
type conditions[C comparable] struct {
	offlineUntil time.Time
	silentUntil  [2]time.Time // by the End that nothing reaches
	wakesAt      time.Time
	active       []activeFault[C]
}

// activeFault is a fault that still acts on messages.
type activeFault[C comparable] struct {
	kind    Kind
	effect  effect
	severed []C // the connections that it ended when it started
}

// path is a connection that no fault has severed.
type path[C comparable] struct {
	conn     C
	clearAt  [2]time.Time // nothing reaches an End earlier, which keeps a stream in order
	resuming bool
}

// Admission is what becomes of a new connection. The zero value lets it through.
type Admission struct {
	// Refused means that it fails at once, as it does on a device with no network.
	Refused bool
	// HangsUntil, unless zero, is how long to hold it before asking again. The
	// server must not see one that its client gave up on meanwhile.
	HangsUntil time.Time
}

// Dial judges a new connection. Open one that gets through.
func (l *Link[C]) Dial(now time.Time) Admission {
	switch upAt := l.UpAt(); {
	case !now.Before(upAt):
		return Admission{}
	case now.Before(l.conditions.offlineUntil):
		return Admission{Refused: true}
	default:
		return Admission{HangsUntil: upAt}
	}
}

// UpAt is when new connections get through.
func (l *Link[C]) UpAt() time.Time {
	c := l.conditions
	if c == nil {
		return time.Time{}
	}
	return later(c.offlineUntil, later(c.silentUntil[Client], c.silentUntil[Server]))
}

// WakesAt is when a suspended client thaws. A transport that runs the client
// keeps its timers from firing until then.
func (l *Link[C]) WakesAt() time.Time {
	if l.conditions == nil {
		return time.Time{}
	}
	return l.conditions.wakesAt
}

// Healthy reports whether no fault is at work. A fault that has run out may
// count until the next Send.
func (l *Link[C]) Healthy(now time.Time) bool {
	return l.conditions == nil || len(l.conditions.active) == 0 && !now.Before(l.UpAt())
}

// Open adds a connection that got through.
func (l *Link[C]) Open(conn C) {
	l.paths = append(l.paths, path[C]{conn: conn})
}

// Forget removes a connection that has ended.
func (l *Link[C]) Forget(conn C) {
	l.paths = slices.DeleteFunc(l.paths, func(p path[C]) bool { return p.conn == conn })
}

// Carries reports whether conn is open and not severed. Ask before delivering a
// message that was delayed: a cut loses what was in flight.
func (l *Link[C]) Carries(conn C) bool { return l.path(conn) != nil }

// SilentUntil is the earliest that anything more can reach the client on conn.
func (l *Link[C]) SilentUntil(conn C) time.Time {
	if p := l.path(conn); p != nil {
		return p.clearAt[Client]
	}
	return time.Time{}
}

// Inject starts a network fault and returns the closes that it causes now. After
// a close that a datagram link orders, open a new socket to the server and Open it.
func (l *Link[C]) Inject(now time.Time, f Fault) []Close[C] {
	if l.conditions == nil {
		l.conditions = &conditions[C]{}
	}
	var closes []Close[C]
	for _, part := range f.Parts(l.Datagrams) {
		closes = append(closes, l.start(now, part)...)
	}
	return closes
}

// Heal ends every fault now. What was severed stays so.
func (l *Link[C]) Heal() {
	l.conditions = nil
	for i := range l.paths {
		l.paths[i].clearAt = [2]time.Time{}
	}
}

func (l *Link[C]) start(now time.Time, f Fault) []Close[C] {
	d, c, until := f.Kind.definition(), l.conditions, now.Add(f.For)
	if d.offline {
		c.offlineUntil = later(c.offlineUntil, until)
	}
	if d.freezes {
		c.wakesAt = later(c.wakesAt, until)
	}
	if d.silences != nil {
		for _, end := range d.silences(f) {
			l.silence(end, until)
		}
	}
	if d.effect != nil {
		l.activate(d, d.effect(f, until))
	}
	if len(d.severs) == 0 {
		return nil
	}
	return l.sever(now, d.severs)
}

// activate puts an effect in the place of any earlier one of its kind.
func (l *Link[C]) activate(d *definition, e effect) {
	c := l.conditions
	i := slices.IndexFunc(c.active, func(a activeFault[C]) bool { return a.kind == d.kind })
	if i < 0 {
		i, c.active = len(c.active), append(c.active, activeFault[C]{kind: d.kind})
	}
	c.active[i].effect = e
	if len(d.severs) > 0 {
		for _, p := range l.paths {
			c.active[i].severed = append(c.active[i].severed, p.conn)
		}
	}
}

func (l *Link[C]) sever(now time.Time, told []End) []Close[C] {
	var closes []Close[C]
	for _, p := range l.paths {
		for _, end := range told {
			closes = append(closes, Close[C]{Conn: p.conn, End: end, At: now})
		}
	}
	l.paths = nil
	return closes
}

func (l *Link[C]) silence(end End, until time.Time) {
	l.conditions.silentUntil[end] = later(l.conditions.silentUntil[end], until)
	for i := range l.paths {
		l.paths[i].clearAt[end] = later(l.paths[i].clearAt[end], until)
	}
}

func (l *Link[C]) path(conn C) *path[C] {
	for i := range l.paths {
		if l.paths[i].conn == conn {
			return &l.paths[i]
		}
	}
	return nil
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}
