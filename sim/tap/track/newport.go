package track

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// A nameless UDP client on a new port is a player who moved, or a second player at
// the same address. Only time tells: one who moved stops sending from the old port.
const (
	doubtFor    = time.Second
	overlap     = 250 * time.Millisecond // in which the old port may still say goodbye
	keptInDoubt = 256                    // datagrams
	// steadyAfter is how many datagrams show a client's pace, so that its silence means something.
	steadyAfter = 5
)

// doubt holds back the signs of a new port until it is known whose they are.
type doubt struct {
	since   time.Time
	suspect *player // who is away at that address, and whose outage the port shares meanwhile
	held    []heldMessage
}

type heldMessage struct {
	Message
	at   time.Time
	lost bool
}

func (d *doubt) losesNow(now time.Time) bool {
	return d.suspect != nil && now.Before(d.suspect.link.UpAt())
}

// sendInDoubt notes a datagram, and reports whether its signs must wait.
func (t *Tracker) sendInDoubt(c *Conn, m Message) bool {
	f := c.flow
	f.note(m.From, t.now)
	if c.player == nil && f.doubt == nil && c.session.stage == opened {
		t.raiseDoubt(c, m)
	} else if m.From == fault.Client && c.session.ended {
		t.disown(c, m)
	}
	if d := f.doubt; d != nil && len(d.held) < keptInDoubt {
		d.held = append(d.held, heldMessage{Message: m, at: t.now, lost: d.losesNow(t.now)})
	}
	return f.doubt != nil
}

func (t *Tracker) raiseDoubt(c *Conn, m Message) {
	greets := slices.ContainsFunc(m.Signs, func(sign protocol.Sign) bool {
		return sign.Says == protocol.Hello && isNameless(sign)
	})
	neighbours := t.byAddress[c.address()]
	if !greets || len(neighbours) == 0 || t.absentSolo() != nil {
		return
	}
	d := &doubt{since: t.now}
	for _, p := range neighbours {
		if p.away(t.now) {
			d.suspect = p
		}
	}
	c.flow.doubt = d
	t.at(t.now.Add(doubtFor), func() {
		if c.flow.doubt == d {
			t.resolve(c)
		}
	})
}

// resolve gives a port to the player who has moved, if any, and replays its signs.
func (t *Tracker) resolve(c *Conn) {
	d := c.flow.doubt
	c.flow.doubt = nil
	for _, p := range slices.Backward(t.byAddress[c.address()]) {
		if t.movedBy(p, d.since) {
			t.asOf(d.since, func() { t.knock(p) })
			t.drop(p.current, p.current.conn.flow.last[fault.Client])
			p.attach(c)
			break
		}
	}
	for _, m := range d.held {
		t.asOf(m.at, func() {
			if t.sent(c, m.Message); !m.lost {
				t.arrived(c, m.Message)
			}
		})
	}
}

// movedBy reports whether a player has sent nothing since a new port began, and
// has a reason to want one.
func (t *Tracker) movedBy(p *player, since time.Time) bool {
	stillSends := slices.ContainsFunc(p.sessions, func(s *session) bool {
		return s.conn.flow.last[fault.Client].After(since.Add(overlap))
	})
	return !stillSends && !p.lostSlot.GoodCause() && (p.away(t.now) || t.stoppedSending(p))
}

// stoppedSending reports whether a client has been quiet for much longer than is its habit.
func (t *Tracker) stoppedSending(p *player) bool {
	f := p.current.conn.flow
	if t.config.Solo { // nobody else can be meant, so its habit does not matter
		return t.now.Sub(f.last[fault.Client]) > doubtFor-overlap
	}
	return f.sent >= steadyAfter && t.now.Sub(f.last[fault.Client]) > max(doubtFor-overlap, 3*f.pause)
}

// disown mends a wrong guess. A port that plays on, well after its player was taken
// to have left it, is a player of its own.
func (t *Tracker) disown(c *Conn, m Message) {
	p := c.player
	playsOn := len(m.Signs) == 1 && m.Signs[0].Says == protocol.Traffic
	if !playsOn || p == nil || !p.nameless || t.config.Solo || c.session.stage < admitted || p.current.conn == c {
		return
	}
	newPortSent := p.current.conn.flow.last[fault.Client]
	if t.now.Sub(p.current.askedAt) < 2*doubtFor || t.now.Sub(newPortSent) > doubtFor {
		return
	}
	p.link.Forget(c)
	p.sessions = slices.DeleteFunc(p.sessions, func(s *session) bool { return s.conn == c })
	c.player = nil
	s := t.begin(c)
	t.addPlayer("", c).attach(c)
	t.admit(s, protocol.Sign{}, t.now)
	t.play(s)
}
