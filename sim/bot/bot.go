// Package bot holds a model client's rules: when to give a link up, how to
// retry, and what to make of each answer. It is a pure state machine. A runner
// tells it what happened and when, and carries out the Actions it returns.
package bot

import (
	"math/rand/v2"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// GaveUp is why a bot stops when Patience passes with no answer.
const GaveUp reconnect.Reason = "gave_up"

// Patience is how long a bot keeps trying to get back.
const Patience = 10 * time.Minute

// AttemptTimeout is how long a bot waits for the answer to one attempt.
const AttemptTimeout = 5 * time.Second

const (
	firstBackoff   = 100 * time.Millisecond
	longestBackoff = AttemptTimeout
	// steadyAfter is how long a session must last to earn a quick retry. Without
	// it, two clients that evict each other would do so many times a second.
	steadyAfter = time.Second
)

// Verb is what an Action does.
type Verb int

// The verbs.
const (
	Dial  Verb = iota // open the socket, and send Message first on it
	Send              // send Message
	Close             // close the socket
)

// Action is something for the runner to do with one of the bot's sockets, which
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

// Bot is one client. The Actions that a call returns are good until the next.
type Bot struct {
	name    string
	id      uint32
	random  *rand.Rand
	actions []Action

	phase   phase
	socket  int // the only one that counts
	token   string
	verdict reconnect.Reason

	lostAt   time.Time
	dialAt   time.Time // of the next attempt, or the one under way
	backoff  time.Duration
	timeout  time.Duration
	joinedAt time.Time // of the session
	heardAt  time.Time
	pingAt   time.Time
	decideAt time.Time

	place   int // among the players of the last frame, or -1
	state   arena.State
	seq     int
	unacked []*wire.Message

	stallsAt time.Time // zero once an input has taken effect since the resume
}

// New makes a bot that is due at once. It resumes with the token, or joins if
// that is empty.
func New(now time.Time, name, token string, seed uint64) *Bot {
	return &Bot{
		name: name, id: uint32(seed), token: token, random: rand.New(rand.NewPCG(seed, 0)),
		lostAt: now, dialAt: now, backoff: firstBackoff,
	}
}

// Playing reports whether the bot believes that it is connected.
func (b *Bot) Playing() bool { return b.phase == playing }

// Stopped says why the bot will not try again, or "" while it will.
func (b *Bot) Stopped() reconnect.Reason { return b.verdict }

// State is what the bot believes of its own player.
func (b *Bot) State() arena.State { return b.state }

// Due is when Advance next has something to do; zero once the bot has stopped.
func (b *Bot) Due() time.Time {
	switch b.phase {
	case waiting:
		return b.dialAt
	case dialing:
		return b.dialAt.Add(AttemptTimeout)
	case playing:
		if silentAt := b.heardAt.Add(b.timeout); silentAt.Before(b.pingAt) {
			return silentAt
		}
		return b.pingAt
	default:
		return time.Time{}
	}
}

// Advance fires the timer that is due, if one is.
func (b *Bot) Advance(now time.Time) []Action {
	b.actions = b.actions[:0]
	switch {
	case b.phase == stopped || now.Before(b.Due()):
	case b.phase == waiting:
		b.dial(now)
	case b.phase == dialing || now.Sub(b.heardAt) >= b.timeout:
		b.retry(now)
	default:
		b.pingAt = now.Add(b.timeout / wire.PingsPerTimeout)
		b.send(&wire.Message{Type: wire.Ping})
		b.noticeStall(now)
	}
	return b.actions
}

// Closed tells the bot that a socket closed, or could not be opened.
func (b *Bot) Closed(now time.Time, socket int) []Action {
	b.actions = b.actions[:0]
	if b.uses(socket) {
		b.retry(now)
	}
	return b.actions
}

// Online tells the bot that its device has a network again, so that it need not
// wait out its backoff.
func (b *Bot) Online(now time.Time) {
	if b.phase == waiting {
		b.dialAt, b.backoff = now, firstBackoff
	}
}

// Leave gives the slot up, if the server can be told, and stops the bot.
func (b *Bot) Leave() []Action {
	b.actions = b.actions[:0]
	if b.phase == playing {
		b.send(&wire.Message{Type: wire.Leave})
	}
	b.stop(reconnect.Left)
	return b.actions
}

// uses is false for a socket that was replaced: its close is not a new drop.
func (b *Bot) uses(socket int) bool {
	return socket == b.socket && (b.phase == dialing || b.phase == playing)
}

func (b *Bot) dial(now time.Time) {
	if now.Sub(b.lostAt) >= Patience {
		b.stop(GaveUp)
		return
	}
	b.socket++
	greeting := &wire.Message{Type: wire.Resume, Token: b.token, Client: b.id, Attempt: b.socket, HalfRate: true}
	if b.token == "" {
		greeting.Type = wire.Join
	}
	b.phase, b.dialAt = dialing, now
	b.actions = append(b.actions, Action{Verb: Dial, Socket: b.socket, Message: greeting})
}

// retry plans the next attempt. The backoff counts from the start of the last
// one, so in a blackhole an attempt is always pending, and gets through the
// moment the network returns.
func (b *Bot) retry(now time.Time) {
	b.hangUp()
	if b.phase == playing {
		b.lostAt, b.dialAt = now, now
		if now.Sub(b.joinedAt) >= max(b.backoff, steadyAfter) {
			b.backoff = firstBackoff
		}
	}
	b.phase = waiting
	b.dialAt = b.dialAt.Add(b.between(b.backoff/4, b.backoff))
	if b.dialAt.Before(now) {
		b.dialAt = now
	}
	b.backoff = min(2*b.backoff, longestBackoff)
}

func (b *Bot) stop(reason reconnect.Reason) {
	b.hangUp()
	b.phase, b.verdict = stopped, reason
}

func (b *Bot) hangUp() {
	if b.uses(b.socket) {
		b.actions = append(b.actions, Action{Verb: Close, Socket: b.socket})
	}
}

func (b *Bot) send(message *wire.Message) {
	b.actions = append(b.actions, Action{Verb: Send, Socket: b.socket, Message: message})
}

// between picks a whole number of milliseconds, the unit that reports keep.
func (b *Bot) between(least, most time.Duration) time.Duration {
	return (least + time.Duration(b.random.Int64N(int64(most-least)))).Truncate(time.Millisecond)
}
