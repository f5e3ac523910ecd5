package tap

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/gorilla/websocket"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
	"github.com/rejoin-console/rejoin/sim/tap/track"
	"github.com/rejoin-console/rejoin/sim/tap/transport"
)

// maxConnections is where a tap begins to refuse more.
const maxConnections = 20_000

// A server times out a polling session with no sign on the wire. The tap does so
// too, after as long as the server says it waits, within these bounds.
const (
	shortestPollingTimeout = 5 * time.Second
	usualPollingTimeout    = time.Minute
	longestPollingTimeout  = 10 * time.Minute
)

// connection is the lines that one reader follows. That is one line, or over HTTP a
// run of requests that may lead to a WebSocket or an event stream.
type connection struct {
	reading

	// The tap's lock guards the rest.
	tracked *track.Conn
	lines   []*line
	key     string // a fingerprint
	lasting *line  // its WebSocket, event stream, TCP connection or UDP port, once it has one
	carrier *line  // that line, once the session stands and falls with it
	timeout time.Duration
	idle    *time.Timer
}

func (c *connection) hangUp(end fault.End) {
	for _, l := range c.lines {
		l.hangUp(end)
	}
}

// gate is the side of a Tap that its transport calls.
type gate struct{ *Tap }

func (t gate) Admit(ctx context.Context) bool {
	t.accepted.Add(1)
	return t.admit(ctx, t.tracker.DialAside)
}

// admit holds a new connection for as long as its player's network does, and
// reports whether it then gets through.
func (t *Tap) admit(ctx context.Context, dial func(now time.Time) track.Fate) bool {
	for {
		passage := t.passage(dial(t.lock()))
		t.unlock()
		if through := passage.Wait(ctx.Done()); !through || !passage.Delayed() {
			return through
		}
	}
}

func (t gate) Open(ctx context.Context, opening transport.Opening) (transport.Line, []protocol.Sign) {
	first, read := opening.First, opening.Protocol
	var route protocol.Route
	if read == nil {
		read = t.choose(first)
	} else if read.Route != nil {
		route = read.Route(first.Request, first.Data)
	}
	key, lasts := protocol.TokenOf(route.Key).Fingerprint, first.Kind != protocol.Request || isLasting(first.Request)
	l := &line{tap: t.Tap, hangUp: opening.HangUp, lasts: lasts, probes: route.Probe, outlived: route.Outlived}
	if t.addToKeyed(l, key) {
		return l, l.Read(first)
	}

	l.connection = &connection{timeout: usualPollingTimeout}
	l.begin(t.Tap, read)
	t.accepted.Add(1)
	signs := l.Read(first)
	dial := func(now time.Time) track.Fate { return t.tracker.Dial(now, opening.Client, signs) }
	if first.Kind != protocol.Datagram && !t.admit(ctx, dial) {
		return nil, nil
	}
	t.lock()
	defer t.unlock()
	if t.closed || len(t.connections) >= maxConnections {
		return nil, nil
	}
	c := l.connection
	c.tracked = t.tracker.Open(opening.Client, read, c.hangUp)
	if first.Kind == protocol.Request && read.Route == nil {
		c.tracked.Endpoint = reconnect.Fingerprint(first.Request.URL.Path)
	}
	t.connections[c] = struct{}{}
	t.rekey(c, key)
	c.add(l)
	return l, signs
}

func isLasting(r *http.Request) bool {
	return websocket.IsWebSocketUpgrade(r) || protocol.AsksForEvents(r)
}

// addToKeyed adds a line to the connection that its key names, and reports whether there is one.
func (t *Tap) addToKeyed(l *line, key string) bool {
	t.lock()
	defer t.unlock()
	c := t.byKey[key]
	if c == nil || t.closed || l.lasts && !l.probes && (c.lasting != nil || c.tracked.Severed()) {
		return false
	}
	l.connection = c
	c.add(l)
	return true
}

func (c *connection) add(l *line) {
	if c.idle != nil {
		c.idle.Stop()
	}
	c.lines = append(c.lines, l)
	if l.lasts {
		c.lasting = l
	}
	if l.lasts && !l.probes {
		c.carrier = l
	}
}

func (t *Tap) rekey(c *connection, key string) {
	if t.byKey[c.key] == c {
		delete(t.byKey, c.key)
	}
	if c.key = key; key != "" {
		t.byKey[key] = c
	}
}

// arrange acts on the signs that are about a connection, and not its session.
func (t *Tap) arrange(c *connection, signs []protocol.Sign) {
	for i := range signs {
		switch sign := &signs[i]; sign.Says {
		case protocol.Keyed:
			t.rekey(c, reconnect.Fingerprint(sign.Key))
		case protocol.Heartbeat:
			c.timeout = min(max(sign.Lifetime.Duration(), shortestPollingTimeout), longestPollingTimeout)
		case protocol.Upgrade:
			c.carrier = c.lasting
		case protocol.Misread:
			t.misread = string(sign.Reason)
		}
	}
}

// remove takes away a line whose two ends are both closed.
func (t *Tap) remove(now time.Time, l *line) {
	c := l.connection
	c.lines = slices.DeleteFunc(c.lines, func(other *line) bool { return other == l })
	switch {
	case len(c.lines) > 0 || t.closed:
	case c.carrier != nil || c.key == "":
		t.retire(now, c)
	default:
		c.idle = time.AfterFunc(c.timeout, func() {
			now := t.lock()
			defer t.unlock()
			if len(c.lines) == 0 {
				t.retire(now, c)
			}
		})
	}
}

func (t *Tap) retire(now time.Time, c *connection) {
	t.tracker.Close(now, c.tracked)
	delete(t.connections, c)
	t.rekey(c, "")
}
