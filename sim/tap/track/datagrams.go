package track

import (
	"cmp"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// UDP has no connection that a server could accept, and a server may answer a
// stranger only to send it away. So a link works once each end has got so many
// datagrams through, and both are still at it so long after the first answer.
const (
	sustainedDatagrams = 3
	sustainedFor       = time.Second

	// proofWithin is how long traffic gets to flow again after a silence, or five of
	// the client's own pauses if that is more. After that, the silence was a drop.
	proofWithin = 5 * time.Second

	// longestRetryPause is past ENet's, which doubles its pauses and gives up within 30 s.
	longestRetryPause = 20 * time.Second
)

// flow is what is known of the datagrams of one client's port.
type flow struct {
	last [2]time.Time     // when each end last sent, to any port
	gap  [2]time.Duration // and how long after the one before

	sent      int           // by the client
	pause     time.Duration // its longest recent gap
	strayedAt time.Time     // when the server last sent to the port from before a rebind
	doubt     *doubt        // set while it is not known whose port this is
}

func (f *flow) note(from fault.End, now time.Time) {
	if !f.last[from].IsZero() {
		f.gap[from] = now.Sub(f.last[from])
	}
	if f.last[from] = now; from == fault.Client {
		f.sent, f.pause = f.sent+1, max(f.gap[from], f.pause-f.pause/16)
	}
}

// gaveUpAt is when an end's next datagram failed to come, were it doubling its pauses.
// It reports false while one may still come.
func (f *flow) gaveUpAt(end fault.End, since, now time.Time) (time.Time, bool) {
	missed := f.last[end].Add(min(2*f.gap[end], longestRetryPause))
	return latest(missed, since), now.Sub(latest(f.last[end], since)) > longestRetryPause
}

// proof gathers the traffic that shows a link to work.
type proof struct {
	began       time.Time // with a datagram from either end
	count       [2]int    // by sender
	first, last [2]time.Time
}

// add reports whether the traffic is now sustained.
func (p *proof) add(from fault.End, now time.Time) bool {
	p.began = cmp.Or(p.began, now)
	if p.count[from]++; p.count[from] == 1 {
		p.first[from] = now
	}
	p.last[from] = now
	enough := p.first[fault.Server].Add(sustainedFor)
	return slices.Min(p.count[:]) >= sustainedDatagrams && !p.last[0].Before(enough) && !p.last[1].Before(enough)
}

// demandProof has a session show, once its silence is over, that it still works.
func (t *Tracker) demandProof(s *session) {
	demanded := &proof{}
	s.proof = demanded
	t.at(s.silence.until.Add(max(proofWithin, 5*s.conn.flow.pause)), func() {
		if s.proof != demanded {
			return
		}
		t.drop(s, t.now)
		// Neither end may ever give up, so the unanswered datagrams are all that there is to report.
		if !s.conn.protocol.KeepsAlive && !s.player().reported && demanded.count[fault.Client] >= sustainedDatagrams {
			t.retry(s)
		}
	})
	if s.conn.protocol.KeepsAlive {
		t.watchEnds(s, demanded)
	}
}

// retry takes the datagrams of a dropped session for an attempt to come back.
func (t *Tracker) retry(s *session) *session {
	if s.retry == nil {
		next := t.newSession(s.conn)
		next.stage, next.match, next.askedAt = asked, s.match, s.proof.began
		t.claim(next, presumed)
		s.retry = next
	}
	return s.retry
}

// watchEnds finds out who gave up on a link that does not work, and when. A library
// may time out without a word, so only the end of its datagrams shows it.
func (t *Tracker) watchEnds(s *session, demanded *proof) {
	t.at(t.now.Add(time.Second), func() {
		f := s.conn.flow
		if s.proof != demanded && !s.ended || s != s.player().current || s.ended && s.link == detected {
			return
		}
		if at, ok := f.gaveUpAt(fault.Client, s.silence.since, t.now); ok {
			t.asOf(at, func() {
				t.drop(s, at)
				t.detect(s, true)
			})
		}
		if at, ok := f.gaveUpAt(fault.Server, s.silence.since, t.now); ok {
			t.asOf(at, func() { t.end(s, protocol.Sign{Reason: reconnect.Timeout}, true) })
		}
		t.watchEnds(s, demanded)
	})
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// traffic takes a datagram of an established connection that got through.
func (t *Tracker) traffic(s *session, from fault.End) {
	shown := s.proof
	if shown == nil || t.now.Before(s.silence.until) || !shown.add(from, t.now) {
		return
	}
	switch {
	case s.stage == answered:
		s.proof = nil
		t.admit(s, s.answer.Sign, shown.first[fault.Server])
		t.play(s)
	case s.link == linked: // neither end had given up
		s.proof, s.silence = nil, silence{}
	case !s.player().reported: // else the server's events say when the player is back
		next := s.conn.carry(t.retry(s))
		next.heardAt = s.heardAt
		t.admit(next, protocol.Sign{}, shown.first[fault.Server])
		t.play(next)
	}
}

// Stray takes a datagram that the server sent to a client's port from before a
// rebind. It reaches nobody, but it can show the server giving up.
func (t *Tracker) Stray(now time.Time, c *Conn, signs []protocol.Sign) {
	t.now, c.flow.strayedAt = now, now
	c.flow.note(fault.Server, now)
	for _, sign := range signs {
		if s := c.session; sign.Says == protocol.Bye && s.proof != nil && s.stage >= admitted {
			t.part(s, fault.Server, sign)
		}
	}
}

// fallSilent ends a flow whose client has long sent nothing. Where the protocol
// has no goodbye, that is also how a player leaves.
func (t *Tracker) fallSilent(c *Conn) {
	if c.flow.doubt != nil {
		t.resolve(c)
	}
	s := c.session
	if c.protocol == protocol.OverUDP.Plain() && s.inPlay() && s.proof == nil {
		t.end(s, protocol.Sign{Reason: reconnect.Left}, true)
	} else if s.proof == nil {
		t.drop(s, c.flow.last[fault.Client])
	}
}
