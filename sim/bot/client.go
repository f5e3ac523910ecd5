// Package bot holds a model client's rules: when to give a link up, how to
// retry, and what to make of each answer. It is a pure state machine. A runner
// tells it what happened and when, and carries out the Actions it returns.
//
// The console's Play screen has the same Client in TypeScript. Both must pass the
// scripts in testdata, so a rule changes in all three places or in none.
package bot

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// GaveUp is why a client stops when Patience passes with no answer.
const GaveUp reconnect.Reason = "gave_up"

// Patience is how long a client keeps trying to get back, unless its slot is held for longer.
const Patience = 10 * time.Minute

// AttemptTimeout is how long a client waits for the answer to one attempt.
const AttemptTimeout = 5 * time.Second

const (
	firstBackoff   = 100 * time.Millisecond
	longestBackoff = AttemptTimeout
	// steadyAfter is how long a session must last to earn a quick retry. Without
	// it, two clients that evict each other would do so many times a second.
	steadyAfter = time.Second
	// pastGrace is how long a client keeps trying after the grace period, which starts
	// only once the server notices the drop.
	pastGrace = time.Minute
)

// Verb is what an Action does.
type Verb string

// The verbs.
const (
	Dial  Verb = "dial"  // open the socket, and send Message first on it
	Send  Verb = "send"  // send Message
	Close Verb = "close" // close the socket
)

// Action is something for the runner to do with one of the client's sockets, which
// are numbered from 1.
type Action struct {
	Verb    Verb
	Socket  int
	Message *wire.Message
}

type phase int

const (
	waiting phase = iota // left when the backoff has passed
	dialing              // left by an answer, a close, or AttemptTimeout
	playing              // left by a close, silence, or the server's goodbye
	stopped
)

// Client keeps a player connected. The Actions that a call returns are good until the next.
type Client struct {
	name     string
	id       uint32
	halfRate bool
	random   func(n int64) int64 // from 0 up to n
	actions  []Action

	phase   phase
	socket  int // the only one that counts
	token   string
	verdict reconnect.Reason

	lostAt   time.Time
	dialAt   time.Time // of the next attempt, or the one under way
	backoff  time.Duration
	timeout  time.Duration
	grace    time.Duration
	joinedAt time.Time // of the session
	heardAt  time.Time
	pingAt   time.Time

	place   int // among the players of the last frame, or -1
	state   arena.State
	seq     int
	moves   int // how many it has made, over all its slots
	unacked []*wire.Message

	stallsAt time.Time // zero once an input has taken effect since the resume
}

// newClient makes a client that is due at once. It resumes with the token, or
// joins if that is empty.
func newClient(now time.Time, name, token string, id uint32, random func(int64) int64) Client {
	return Client{name: name, id: id, token: token, random: random, lostAt: now, dialAt: now, backoff: firstBackoff}
}

// Playing reports whether the client believes that it is connected.
func (c *Client) Playing() bool { return c.phase == playing }

// Stopped says why the client will not try again, or "" while it will.
func (c *Client) Stopped() reconnect.Reason { return c.verdict }

// State is what the client believes of its own player.
func (c *Client) State() arena.State { return c.state }

// Due is when Advance next has something to do; zero once the client has stopped.
func (c *Client) Due() time.Time {
	switch c.phase {
	case waiting:
		return c.dialAt
	case dialing:
		return c.dialAt.Add(AttemptTimeout)
	case playing:
		if silentAt := c.heardAt.Add(c.timeout); silentAt.Before(c.pingAt) {
			return silentAt
		}
		return c.pingAt
	default:
		return time.Time{}
	}
}

// Advance fires the timer that is due, if one is.
func (c *Client) Advance(now time.Time) []Action {
	c.actions = c.actions[:0]
	switch {
	case c.phase == stopped || now.Before(c.Due()):
	case c.phase == waiting:
		c.dial(now)
	case c.phase == dialing || now.Sub(c.heardAt) >= c.timeout:
		c.retry(now)
	default:
		c.pingAt = now.Add(c.timeout / wire.PingsPerTimeout)
		c.send(&wire.Message{Type: wire.Ping})
		c.noticeStall(now)
	}
	return c.actions
}

// Closed tells the client that a socket closed, or could not be opened.
func (c *Client) Closed(now time.Time, socket int) []Action {
	c.actions = c.actions[:0]
	if c.uses(socket) {
		c.retry(now)
	}
	return c.actions
}

// Online tells the client that its device has a network again, so that it need not
// wait out its backoff.
func (c *Client) Online(now time.Time) {
	if c.phase == waiting {
		c.dialAt, c.backoff = now, firstBackoff
	}
}

// Leave gives the slot up, if the server can be told, and stops the client.
func (c *Client) Leave() []Action {
	c.actions = c.actions[:0]
	if c.phase == playing {
		c.send(&wire.Message{Type: wire.Leave})
	}
	c.stop(reconnect.Left)
	return c.actions
}

// uses is false for a socket that was replaced: its close is not a new drop.
func (c *Client) uses(socket int) bool {
	return socket == c.socket && (c.phase == dialing || c.phase == playing)
}

func (c *Client) dial(now time.Time) {
	if now.Sub(c.lostAt) >= max(Patience, c.grace+pastGrace) {
		c.stop(GaveUp)
		return
	}
	c.socket++
	greeting := &wire.Message{Type: wire.Resume, Token: c.token, Client: c.id, Attempt: c.socket, HalfRate: c.halfRate}
	if c.token == "" {
		greeting.Type = wire.Join
	}
	c.phase, c.dialAt = dialing, now
	c.actions = append(c.actions, Action{Verb: Dial, Socket: c.socket, Message: greeting})
}

// retry plans the next attempt. The backoff counts from the start of the last
// one, so in a blackhole an attempt is always pending, and gets through the
// moment the network returns.
func (c *Client) retry(now time.Time) {
	c.hangUp()
	if c.phase == playing {
		c.lostAt, c.dialAt = now, now
		if now.Sub(c.joinedAt) >= max(c.backoff, steadyAfter) {
			c.backoff = firstBackoff
		}
	}
	c.phase = waiting
	c.dialAt = c.dialAt.Add(c.between(c.backoff/4, c.backoff))
	if c.dialAt.Before(now) {
		c.dialAt = now
	}
	c.backoff = min(2*c.backoff, longestBackoff)
}

func (c *Client) stop(reason reconnect.Reason) {
	c.hangUp()
	c.phase, c.verdict = stopped, reason
}

func (c *Client) hangUp() {
	if c.uses(c.socket) {
		c.actions = append(c.actions, Action{Verb: Close, Socket: c.socket})
	}
}

func (c *Client) send(message *wire.Message) {
	c.actions = append(c.actions, Action{Verb: Send, Socket: c.socket, Message: message})
}

// between picks a whole number of milliseconds, the unit that reports keep.
func (c *Client) between(least, most time.Duration) time.Duration {
	return (least + time.Duration(c.random(int64(most-least)))).Truncate(time.Millisecond)
}
