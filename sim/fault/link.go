package fault

import (
	"math/rand/v2"
	"slices"
	"time"
)

const (
	lateCloseDelay   = time.Second
	longestSecondCut = time.Second
)

// End is one end of a connection.
type End int

// The ends.
const (
	Client End = iota
	Server
)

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

	paths    []path[C]
	troubles *troubles[C] // nil until the first fault, as it stays for most players
}

// troubles are what faults have left on a Link.
type troubles[C comparable] struct {
	upAt     time.Time
	wakesAt  time.Time
	lag      Fault
	lagUntil time.Time
	armed    Fault // one whose second half waits for the next resume
	unclosed []C   // connections whose close a late_close keeps from the server
}

// path is a connection that no fault has severed.
type path[C comparable] struct {
	conn     C
	clearAt  [2]time.Time // nothing reaches an End earlier, which keeps a stream in order
	resuming bool
}

// UpAt is when new connections get through. Hold one that comes earlier until
// then, as a network holds a SYN, and ask again; the server must not see one
// that its client gave up on meanwhile.
func (l *Link[C]) UpAt() time.Time { return l.troublesSoFar().upAt }

// WakesAt is when a suspended client thaws. A transport that runs the client
// keeps its timers from firing until then.
func (l *Link[C]) WakesAt() time.Time { return l.troublesSoFar().wakesAt }

// troublesSoFar is for reading, or for clearing: a change to a healthy Link's is lost.
func (l *Link[C]) troublesSoFar() *troubles[C] {
	if l.troubles == nil {
		return &troubles[C]{}
	}
	return l.troubles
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
// a Rebind's close, open a new socket to the server and Open it.
func (l *Link[C]) Inject(now time.Time, f Fault) []Close[C] {
	f = f.WithDefaults()
	until := now.Add(f.For)
	if l.troubles == nil {
		l.troubles = &troubles[C]{}
	}
	t := l.troubles
	switch f.Kind {
	case Cut:
		return l.sever(now, until, Client, Server)
	case HalfOpen:
		return l.sever(now, until, Client)
	case LoseReply, CutDuringRestore:
		t.armed = f
		return l.sever(now, until, Client, Server)
	case LateClose:
		for _, p := range l.paths {
			t.unclosed = append(t.unclosed, p.conn)
		}
		return l.sever(now, until, Client)
	case Rebind:
		return l.sever(now, now, Server)
	case Suspend:
		t.wakesAt = later(t.wakesAt, until)
		l.stall(until)
	case Blackhole:
		l.stall(until)
	case Lag:
		t.lag, t.lagUntil = f, until
	}
	return nil
}

// Heal ends every fault now. What was severed stays so.
func (l *Link[C]) Heal() {
	l.troubles = nil
	for i := range l.paths {
		l.paths[i].clearAt = [2]time.Time{}
	}
}

func (l *Link[C]) sever(now, until time.Time, told ...End) []Close[C] {
	var closes []Close[C]
	for _, p := range l.paths {
		for _, end := range told {
			closes = append(closes, Close[C]{Conn: p.conn, End: end, At: now})
		}
	}
	l.paths = nil
	l.troubles.upAt = later(l.troubles.upAt, until)
	return closes
}

func (l *Link[C]) stall(until time.Time) {
	l.troubles.upAt = later(l.troubles.upAt, until)
	for i := range l.paths {
		clearAt := &l.paths[i].clearAt
		clearAt[Client], clearAt[Server] = later(clearAt[Client], until), later(clearAt[Server], until)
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

func (t *troubles[C]) latency(now time.Time, random *rand.Rand) time.Duration {
	if !now.Before(t.lagUntil) {
		return 0
	}
	return t.lag.Delay + time.Duration(random.Int64N(int64(t.lag.Jitter)+1))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
