package tap

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// A server times out a polling session with no sign on the wire. The tap does so
// too, after as long as the server says it waits, within these bounds.
const shortestPollingTimeout, longestPollingTimeout = 5 * time.Second, 10 * time.Minute

// session is one claim on a slot, as the wire shows it. One WebSocket carries
// it, or a run of HTTP requests that may lead to one.
type session struct {
	id       string
	key      string
	address  string // the client's, with no port
	relayed  string // where the server sees the client, as IP:PORT
	openedAt time.Time
	player   *player // nil until the client or the server says who it is
	match    string

	pipes     []*pipe
	hasSocket bool
	onSocket  bool // the WebSocket is the session, and no longer only a probe
	idle      *time.Timer
	barred    bool // it began while its player's network was down

	// The stages that it has passed, some of which it may skip.
	greeted  bool // the client sent its hello
	asked    bool // the hello reached the server
	welcomed bool
	dropped  bool
	detected bool // the client was shown the close
	ended    bool // the server has let go of it

	resuming  bool // the client asked for its old slot
	resumed   bool // and got it
	presented reconnect.Token
	syncedBy  meaning
	underWay  atomic.Bool // the handshake is over; read without the lock
	heardAt   time.Time   // when the server last got through to the client

	fault                    fault.Kind // the last one to strike it
	silentSince, silentUntil time.Time  // of a blackhole
}

// pipe is one WebSocket or one HTTP request of a session.
type pipe struct {
	socket bool
	// hangUp shows one end that the connection is gone. It must not block.
	hangUp func(fault.End)
}

func (s *session) hangUp(end fault.End) {
	for _, p := range s.pipes {
		p.hangUp(end)
	}
}

// silentAt reports whether a blackhole explains what happens at a time. Closes
// that it delayed arrive just after it ends.
func (s *session) silentAt(at time.Time) bool {
	return !at.Before(s.silentSince) && at.Before(s.silentUntil.Add(time.Second))
}

func newSessionID() string { return "t-" + strings.ToLower(rand.Text()[:8]) }

// newSession gives nil when the tap is full or closed.
func (t *Tap) newSession(address string) *session {
	if len(t.sessions) >= maxSessions || t.closed.Err() != nil {
		return nil
	}
	s := &session{id: newSessionID(), address: address, openedAt: stamp()}
	t.sessions[s] = struct{}{}
	return s
}

// connect adds a pipe to the session that its route names, or to a new one.
func (t *Tap) connect(p *pipe, r route, address string) *session {
	t.mu.Lock()
	defer t.mu.Unlock()
	s, greets := t.byKey[r.key], r.greeting.says != nothing
	if s == nil || greets && (!p.socket || s.hasSocket || s.ended) {
		if s = t.newSession(address); s == nil {
			return nil
		}
		if s.key = r.key; s.key != "" {
			t.byKey[s.key] = s
		}
	}
	if s.idle != nil {
		s.idle.Stop()
	}
	s.pipes = append(s.pipes, p)
	s.hasSocket = s.hasSocket || p.socket
	s.onSocket = s.onSocket || p.socket && (greets || r.key == "")
	return s
}

// disconnect takes away a pipe whose two ends are both closed.
func (t *Tap) disconnect(s *session, p *pipe) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s.pipes = slices.DeleteFunc(s.pipes, func(other *pipe) bool { return other == p })
	switch {
	case len(s.pipes) > 0:
	case s.onSocket, s.key == "":
		t.retire(s)
	default:
		s.idle = t.after(t.pollingTimeout, func() {
			if len(s.pipes) == 0 {
				t.retire(s)
			}
		})
	}
}

func (t *Tap) retire(s *session) {
	t.end(s, reconnect.Timeout, true)
	delete(t.sessions, s)
	if t.byKey[s.key] == s {
		delete(t.byKey, s.key)
	}
	if s.player != nil {
		s.player.link.Forget(s)
	}
}

// parting is what it means when an end of a pipe closes: the session's end,
// unless another pipe carries the session.
func (t *Tap) parting(s *session, p *pipe) []sign {
	t.mu.Lock()
	defer t.mu.Unlock()
	if p.socket != s.onSocket {
		return nil
	}
	return []sign{{says: bye}}
}
