package fault

import (
	"math/rand/v2"
	"slices"
	"time"
)

// Hint is all that a Link needs to know of what a message says.
type Hint int

// The hints.
const (
	Other       Hint = iota // anything else, a resume request and an end's own close included
	ResumeReply             // the server accepts a resume
	Refusal                 // the server turns a resume down
	Synced                  // the message, in either direction, that completes a resume
)

// Message is what a Link is told of one message.
type Message struct {
	To   End
	Hint Hint
	Size int // in bytes; a Healthy link does not read it
}

// Verdict is what becomes of one message.
type Verdict[C comparable] struct {
	Lost bool
	At   time.Time // when it arrives, unless Lost
	// Closes are what the message set off: a second cut, or a late close.
	Closes []Close[C]
	// Cause is the fault behind Closes.
	Cause Kind
}

// effect is what a fault does to each message. It reports whether the fault is over.
type effect func(*passage) (over bool)

// passage is a message on its way through the effects of a link's faults.
type passage struct {
	Message
	sentAt   time.Time
	datagram bool
	resuming bool // its connection is between a resume's reply and Synced
	random   *rand.Rand

	// An effect may change these.
	arrivesAt      time.Time
	lost           bool
	cutFor         time.Duration // cuts the link in place of carrying the message
	closeSeveredAt time.Time     // shows the server the close of what the fault had severed
}

// Send judges a message on its way to an end. An end's own close travels like
// any other message, so judge it too, and Forget the connection once it arrives.
// Only jitter and loss draw on random.
func (l *Link[C]) Send(now time.Time, conn C, m Message, random *rand.Rand) Verdict[C] {
	p := l.path(conn)
	if p == nil {
		return Verdict[C]{Lost: true}
	}
	verdict := Verdict[C]{At: now}
	if !l.Healthy(now) {
		verdict = l.disturb(&passage{
			Message: m, sentAt: now, datagram: l.Datagrams, resuming: p.resuming, random: random, arrivesAt: now,
		})
	}
	if verdict.Lost {
		return verdict
	}
	if !l.Datagrams {
		verdict.At = later(verdict.At, p.clearAt[m.To])
		p.clearAt[m.To] = verdict.At
	}
	p.resuming = m.Hint == ResumeReply || p.resuming && m.Hint != Synced
	return verdict
}

// disturb passes a message through each active fault, until one loses it.
func (l *Link[C]) disturb(p *passage) Verdict[C] {
	c := l.conditions
	if l.Datagrams && p.sentAt.Before(later(c.offlineUntil, c.silentUntil[p.To])) {
		return Verdict[C]{Lost: true}
	}
	var verdict Verdict[C]
	c.active = slices.DeleteFunc(c.active, func(a activeFault[C]) bool {
		if p.lost {
			return false
		}
		over := a.effect(p)
		if p.cutFor > 0 {
			p.lost, verdict.Cause = true, a.kind
			verdict.Closes = append(verdict.Closes, l.start(p.sentAt, Fault{Kind: Cut, For: p.cutFor})...)
		}
		if !p.closeSeveredAt.IsZero() {
			for _, conn := range a.severed {
				verdict.Closes = append(verdict.Closes, Close[C]{Conn: conn, End: Server, At: p.closeSeveredAt})
				verdict.Cause = a.kind
			}
			p.closeSeveredAt = time.Time{}
		}
		return over
	})
	if verdict.Lost = p.lost; !p.lost {
		verdict.At = p.arrivesAt
	}
	return verdict
}
