package fault

import (
	"math/rand/v2"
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

// Verdict is what becomes of one message.
type Verdict[C comparable] struct {
	Lost bool
	At   time.Time // when it arrives, unless Lost
	// Closes are what the message set off: a second cut, or a late close.
	Closes []Close[C]
	// Cause is the fault behind Closes.
	Cause Kind
}

// Send judges a message on its way to an end. An end's own close travels like
// any other message, so judge it too, and Forget the connection once it arrives.
// Only jitter draws on random.
func (l *Link[C]) Send(now time.Time, conn C, to End, hint Hint, random *rand.Rand) Verdict[C] {
	p, t := l.path(conn), l.troublesSoFar()
	switch {
	case p == nil, l.Datagrams && now.Before(t.upAt):
		return Verdict[C]{Lost: true}
	case hint == ResumeReply && t.armed.Kind == LoseReply,
		hint == Synced && p.resuming && t.armed.Kind == CutDuringRestore:
		return l.cutAgain(now)
	}

	verdict := Verdict[C]{At: now.Add(t.latency(now, random))}
	if !l.Datagrams {
		verdict.At = later(verdict.At, p.clearAt[to])
		p.clearAt[to] = verdict.At
	}
	p.resuming = hint == ResumeReply || p.resuming && hint != Synced
	switch hint {
	case ResumeReply:
		for _, old := range t.unclosed {
			verdict.Closes = append(verdict.Closes, Close[C]{Conn: old, End: Server, At: now.Add(lateCloseDelay)})
			verdict.Cause = LateClose
		}
		t.unclosed = nil
	case Refusal:
		// The drop is over, and its second half must not strike a later one.
		t.armed, t.unclosed = Fault{}, nil
	}
	return verdict
}

func (l *Link[C]) cutAgain(now time.Time) Verdict[C] {
	armed := l.troubles.armed
	l.troubles.armed = Fault{}
	until := now.Add(min(armed.For, longestSecondCut))
	return Verdict[C]{Lost: true, Closes: l.sever(now, until, Client, Server), Cause: armed.Kind}
}
